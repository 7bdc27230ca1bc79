import type { PhraseData } from '../../align/lexicon/data.js';
import type { Slot } from '../../align/lexicon/slot.js';
import { type ParsedItem, type Value, valuesIn } from '../../align/parse.js';
import { isSame, type Range } from '../../text/compare.js';
import type { Match } from '../../text/search.js';
import type { Token } from '../../text/tokens.js';
import type { Paraphrase } from '../corpus/profile.js';

/** Why some words were taken for a slot's value. A candidate has a bit for each reason. */
export const SOURCES = {
  /** Other tables have this value, or texts have stated one so. */
  known: 1,
  /** The words follow the slot's name and a colon. */
  label: 2,
  /** They stand beside the slot's name. */
  name: 4,
  /** They stand beside a word that often stands beside the slot's values. */
  neighbour: 8,
  /** A number with a unit or noun that the slot's numbers have. */
  quantity: 16,
  /** They open the text, as the slot's values often do. */
  opening: 32,
  /** Letters and digits, as the slot's values often are. */
  code: 64,
  /** They foretell the value without spelling it. */
  paraphrase: 128,
  /** L2GA aligns them with the slot. */
  network: 256,
  /** They spell this table's own value, or a part of it. */
  table: 512,
} as const;

/** What some words say, where that is not just what they spell. */
export interface Reading {
  /** As the tables spell it. */
  value?: Value;
  /** For a slot with few values: how well each explains the words. */
  valueProbabilities?: number[];
  paraphrase?: Paraphrase;
  /** How far a converted amount may be from the table's, as its source was rounded. */
  tolerance?: number;
  /** How the words spell the table's value. */
  match?: Match;
}

/** Words that may state a value of a slot. */
export interface Candidate extends Range, Reading {
  slot: Slot;
  sources: number;
  phrase: PhraseData | undefined;
  /** The words of the text, and those of the value. */
  span: readonly Token[];
  words: readonly Token[];
  /** Hashes of the value, and of the words that stand for it together with the value. */
  valueHash: number;
  wordingHash: number;
  /** The log odds that a table which lists the slot would agree: going by everything, and by the context alone. */
  agreement: number;
  contextAgreement: number;
  /** A rough rank, from 0 to about 1. It orders candidates, and picks those that are worth the scorer's time. */
  roughScore: number;
}

/** True if the words only go with the value in other texts, and nothing else suggests it. */
export const isHint = ({ sources, valueProbabilities }: Candidate): boolean =>
  sources === SOURCES.paraphrase && !valueProbabilities;

export type Propose = (slot: Slot, range: Range, source: number, reading?: Reading) => void;

/** The probability that the words mean a value, or any that the corpus uses for the same. */
export function probabilityOfValue(valueProbabilities: readonly number[], { classifier }: Slot, value: number): number {
  return valueProbabilities.reduce(
    (sum, probability, v) => (classifier?.classes[v] === classifier?.classes[value] ? sum + probability : sum),
    0,
  );
}

/** True if the candidate has the item's value or a member of its list, in any spelling or unit. */
export function hasValueOf(candidate: Candidate, item: ParsedItem): boolean {
  const { slot, value, words, valueHash, valueProbabilities, tolerance } = candidate;
  if (value?.truth !== undefined) return value.truth === item.value.truth;
  if (valueProbabilities && value && slot.classifier) {
    const listed = slot.classifier.indexOf(item.value);
    if (listed >= 0) return slot.classifier.classes[listed] === slot.classifier.classes[slot.classifier.indexOf(value)];
  }
  const isForm = (form: Value): boolean =>
    form.hash === valueHash ||
    (form.words.length === words.length &&
      form.words.every(({ term }, i) =>
        tolerance
          ? Math.abs((term.amount ?? NaN) - (words[i].term.amount ?? NaN)) <= tolerance
          : isSame(term, words[i].term),
      ));
  return (
    isForm(item.value) ||
    valuesIn(item).some((member) => isForm(member) || member.synonyms.some(isForm)) ||
    slot.otherNames(item.value).some(isForm)
  );
}

/** The same, or the candidate is the text's best spelling of the value and has most of it. */
export function agreesWith(candidate: Candidate, item: ParsedItem): boolean {
  if (hasValueOf(candidate, item)) return true;
  if (candidate.valueProbabilities || candidate.paraphrase || item.value.truth !== undefined) return false;
  const least = Math.max(0.5, item.matches[0]?.coverage ?? 1);
  const isBest = item.matches.some(
    ({ from, to, coverage }) => from === candidate.from && to === candidate.to && coverage >= least,
  );
  return isBest && !isRivalOf(candidate, item);
}

/** True if the candidate shares words with the item's one value, and is another value: `Series 5 Home`, `Series 6 Home`. */
export const isRivalOf = ({ slot, span }: Candidate, { value }: ParsedItem): boolean =>
  !value.members.length && slot.relation(value.words, span) === 'rival';
