import { precisionOf } from '../align/lexicon/phrases.js';
import type { Slot } from '../align/lexicon/slot.js';
import { entryOf } from '../util/frequencies.js';
import { sigmoid } from '../nn/matrix.js';
import { contains, overlaps, quote } from '../text/compare.js';
import { type Candidate, isHint, SOURCES } from './candidates/candidate.js';
import type { Candidates } from './candidates/finder.js';
import type { PairContext } from './context.js';
import type { Statistics } from './corpus/statistics.js';

/** One value of one slot, and the places where the text may be stating it. */
export interface Mention {
  /** Best first. */
  places: Candidate[];
  /** Of its best place. */
  roughScore: number;
  /** The sources of all its places. */
  sources: number;
}

function roughScoreOf(candidate: Candidate, { alignment, pair }: PairContext): number {
  const { agreement, contextAgreement, phrase, sources, slot } = candidate;
  const byCorpus = Number.isNaN(agreement)
    ? 2 * precisionOf(phrase ?? { seen: 4, agreed: 0 })
    : sigmoid(agreement) + sigmoid(contextAgreement);
  const roughScore = (byCorpus + alignment.mean(candidate, slot.index) + (sources & SOURCES.label ? 0.3 : 0)) / 3;
  // Hints were picked for agreeing with tables, so they always seem to.
  return isHint(candidate) || (!candidate.valueProbabilities && pair.hedges.isNegated(candidate, 2))
    ? roughScore / 2
    : roughScore;
}

const isSpelled = ({ sources }: Candidate): boolean => (sources & (SOURCES.known | SOURCES.table)) !== 0;

/** A mention with a lower rough score is not worth the scorer's time. The benchmark's ceiling counts what this loses. */
export const LEAST_ROUGH_SCORE = 0.035;

/** Features walk through a mention's places, and more than these tell them nothing more. */
const MAX_PLACES = 64;

/** Each slot's mentions, the most promising first. A slot that the table lacks is left out if none is promising. */
export function mentionsOf({ bySlot }: Candidates, context: PairContext, statistics: Statistics): Map<Slot, Mention[]> {
  const mentions = new Map<Slot, Mention[]>();
  for (const [slot, candidates] of bySlot) {
    let most = 0;
    for (const candidate of candidates) {
      statistics.score(candidate, context);
      candidate.roughScore = roughScoreOf(candidate, context);
      most = Math.max(most, candidate.roughScore);
    }
    if (most < LEAST_ROUGH_SCORE && !context.items.has(slot)) continue;
    const byValue = new Map<number, Mention>();
    for (const place of candidates.sort((a, b) => b.roughScore - a.roughScore || a.from - b.from)) {
      const mention = entryOf(byValue, place.valueHash, () => ({
        places: [],
        roughScore: place.roughScore,
        sources: 0,
      }));
      const at = mention.places.findIndex((other) => overlaps(other, place));
      const kept = mention.places[at] as Candidate | undefined;
      mention.sources |= place.sources;
      if (!kept && mention.places.length === MAX_PLACES) continue;
      // The whole of `less than 5` is a better place than its `5`, which seems hedged.
      if (!kept || (isSpelled(place) && !isSpelled(kept) && contains(place, kept)))
        mention.places[kept ? at : mention.places.length] = place;
      else kept.match ??= place.match;
    }
    mentions.set(slot, [...byValue.values()]);
  }
  return mentions;
}

const CLOSING: Record<string, string> = { '(': ')', '（': '）', '[': ']' };

/** As the corpus's tables spell the value where they have it, else as the text does. */
export function spellingOf({ places: [place] }: Mention, { pair }: PairContext): string {
  if (place.value) return place.value.text;
  const words = quote(pair, place);
  // A range ends at a word, so it leaves out the bracket that closes `KX-72(B2)`.
  const open = /([(（[])[^)）\]]*$/.exec(words)?.[1];
  return open ? words + CLOSING[open] : words;
}
