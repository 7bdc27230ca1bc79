import { Alignment } from '../../align/alignment.js';
import type { Lexicon } from '../../align/lexicon/lexicon.js';
import type { Slot } from '../../align/lexicon/slot.js';
import { type ParsedItem, type ParsedPair, valuesIn } from '../../align/parse.js';
import { entryOf } from '../../util/frequencies.js';
import type { Random } from '../../util/random.js';
import { overlaps, phraseKey } from '../../text/compare.js';
import { hashOf } from '../../util/hash.js';
import { agreesWith, type Candidate, hasValueOf, SOURCES } from '../candidates/candidate.js';
import { CandidateFinder } from '../candidates/finder.js';
import { PairContext } from '../context.js';
import { type AgreementExample, learnAgreement } from './agreement.js';
import { cluesOf, MAX_CLUES, patternHashOf } from './clues.js';
import { countKey, FoldCounter } from './counts.js';
import { learnProfiles } from './learn-profiles.js';
import type { StatisticsData } from './statistics.js';

/** Bounds on the agreement model's examples. A slot that more tables have is learned from a sample of them. */
const MAX_TABLES_FOR_A_SLOT = 5000;
/** Where one text has more candidates for a slot, those that disagree are sampled, and each stands for the rest. */
const FEW_CANDIDATES = 3;

const isSpelled = ({ matches }: ParsedItem): boolean => matches[0]?.coverage >= 0.5;

/** Reads what the corpus's tables say of its texts' candidates. The pairs have been matched by the lexicon. */
export function learnStatistics(pairs: readonly ParsedPair[], lexicon: Lexicon, random: Random): StatisticsData {
  const profiles = learnProfiles(pairs, lexicon);
  const finder = new CandidateFinder(lexicon, profiles);
  const counts = new FoldCounter();
  const examples = new Map<Slot, { value: number; example: AgreementExample }[]>();
  const clues = new Int32Array(MAX_CLUES);

  for (const pair of pairs) {
    const context = new PairContext(pair, new Alignment(pair), lexicon, finder.names);
    const { bySlot } = finder.fromText(context);
    const keys = new PairKeys();
    for (const [slot, items] of context.items) countItems(keys, slot, items, bySlot.get(slot) ?? []);
    for (const [slot, candidates] of bySlot) {
      const items = context.itemsOf(slot);
      const isSampled = items.length > 0 && random() * slot.data.pairs < MAX_TABLES_FOR_A_SLOT;
      for (const candidate of candidates) {
        const agrees = items.some((item) => agreesWith(candidate, item));
        countCandidate(keys, candidate, context, agrees);
        const weight = agrees ? 1 : Math.max(1, Math.sqrt(candidates.length / FEW_CANDIDATES));
        if (!isSampled || random() * weight > 1) continue;
        const own = clues.slice(0, cluesOf(candidate, context, clues));
        const example = { clues: own, fold: pair.fold, agrees, weight, teachesContext: true };
        entryOf(examples, slot, () => []).push({ value: items[0].value.hash, example });
      }
    }
    for (const [key, ifRepeated] of keys) counts.add(key, pair.fold, ifRepeated);
  }

  const marked = [...examples].flatMap(([{ hash }, own]) => {
    const slotShare = counts.total(countKey('slotStated', hash)) / counts.total(countKey('slotListed', hash));
    return own.map(({ value, example }) => {
      const listed = counts.total(countKey('valueListed', hash, value));
      const isSeldomStated =
        listed >= 5 && counts.total(countKey('valueStated', hash, value)) < 0.2 * slotShare * listed;
      example.teachesContext = example.agrees || !isSeldomStated;
      return example;
    });
  });
  return { profiles, counts: counts.data, agreement: learnAgreement(marked, random) };
}

/** What one pair adds to the counts, once each, and whether each is worth keeping only if another pair has it too. */
class PairKeys extends Map<number, boolean> {
  add(key: number, ifRepeated = false): void {
    this.set(key, ifRepeated && this.get(key) !== false);
  }
}

function countItems(
  keys: PairKeys,
  { hash }: Slot,
  items: readonly ParsedItem[],
  candidates: readonly Candidate[],
): void {
  keys.add(countKey('slotListed', hash));
  for (const item of items) {
    for (const value of valuesIn(item)) keys.add(countKey('valueListed', hash, value.hash));
    if (isSpelled(item)) keys.add(countKey('slotStated', hash));
    if (item.value.members.length) {
      for (const each of candidates)
        if (!each.paraphrase && hasValueOf(each, item)) keys.add(countKey('valueStated', hash, each.valueHash));
    } else if (isSpelled(item)) keys.add(countKey('valueStated', hash, item.value.hash));
  }
}

function countCandidate(keys: PairKeys, candidate: Candidate, context: PairContext, agrees: boolean): void {
  const { hash } = candidate.slot;
  const items = context.itemsOf(candidate.slot);
  const [wording, pattern] = [candidate.wordingHash, patternHashOf(candidate)];
  keys.add(countKey('wordingFound', hash, wording), !agrees);
  keys.add(countKey('patternFound', hash, pattern), !items.length);
  if (!items.length) return;
  keys.add(countKey('wordingSeen', hash, wording), !agrees && !candidate.phrase);
  keys.add(countKey('patternSeen', hash, pattern));
  if (agrees) {
    keys.add(countKey('wordingAgreed', hash, wording));
    keys.add(countKey('patternAgreed', hash, pattern));
    keys.add(countKey('wordsAgreed', 0, hashOf(phraseKey(candidate.span))));
  } else if (items.some((item) => isSpelled(item) && !item.matches.some((match) => overlaps(match, candidate)))) {
    keys.add(countKey('wordingBeside', hash, wording), true);
  } else if (candidate.sources & SOURCES.known && !items.some(isSpelled)) {
    for (const { value } of items) keys.add(countKey('valueOpposed', hash, value.hash));
  }
}
