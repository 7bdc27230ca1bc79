import type { Slot } from '../../align/lexicon/slot.js';
import type { Candidate } from '../candidates/candidate.js';
import type { PairContext } from '../context.js';
import { type AgreementData, AgreementModel } from './agreement.js';
import { cluesOf, MAX_CLUES } from './clues.js';
import { type COUNTED, countKey, type CountsData, FoldCounts } from './counts.js';
import { BLANK_PROFILE, type SlotProfile } from './profile.js';

/** A part of the model file's format, from format 2. */
export interface StatisticsData {
  /** In the order of the lexicon's slots. */
  profiles: SlotProfile[];
  counts: CountsData;
  agreement: AgreementData;
}

/** What the corpus teaches about a candidate, from the pairs outside its fold. What a model of format 1 lacks is NaN. */
export class Statistics {
  private readonly counts: FoldCounts | undefined;
  private readonly agreement: AgreementModel | undefined;
  private readonly clues = new Int32Array(MAX_CLUES);

  constructor(private readonly data: StatisticsData | undefined) {
    this.counts = data && new FoldCounts(data.counts);
    this.agreement = data && new AgreementModel(data.agreement);
  }

  profileOf({ index }: Slot): SlotProfile {
    return this.data?.profiles[index] ?? BLANK_PROFILE;
  }

  count(counted: keyof typeof COUNTED, fold: number, slot: number, what?: number): number {
    return this.counts?.without(fold, countKey(counted, slot, what)) ?? NaN;
  }

  /** Fills in the candidate's log odds of agreement. */
  score(candidate: Candidate, context: PairContext): void {
    this.agreement?.score(this.clues, cluesOf(candidate, context, this.clues), context.pair.fold, candidate);
  }
}
