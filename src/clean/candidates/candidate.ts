import type { PhraseData } from '../../align/lexicon/data.js';
import type { Slot } from '../../align/lexicon/slot.js';
import { type Cell, type Value, valuesIn } from '../../align/parse.js';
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
  choices?: number[];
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
  promise: number;
}

/** True if the words only go with the value in other texts, and nothing else suggests it. */
export const isHint = ({ sources, choices }: Candidate): boolean => sources === SOURCES.paraphrase && !choices;

export type Propose = (slot: Slot, range: Range, source: number, reading?: Reading) => void;

/** The chance that the words mean a value, or any that the corpus uses for the same. */
export function chanceOfChoice(choices: readonly number[], { choice }: Slot, value: number): number {
  return choices.reduce((sum, chance, v) => (choice?.classes[v] === choice?.classes[value] ? sum + chance : sum), 0);
}

/** True if the candidate has the cell's value or a member of its list, in any spelling or unit. */
export function hasValueOf(candidate: Candidate, cell: Cell): boolean {
  const { slot, value, words, valueHash, choices, tolerance } = candidate;
  if (value?.truth !== undefined) return value.truth === cell.value.truth;
  if (choices && value && slot.choice) {
    const listed = slot.choice.indexOf(cell.value);
    if (listed >= 0) return slot.choice.classes[listed] === slot.choice.classes[slot.choice.indexOf(value)];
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
    isForm(cell.value) ||
    valuesIn(cell).some((member) => isForm(member) || member.synonyms.some(isForm)) ||
    slot.otherNames(cell.value).some(isForm)
  );
}

/** The same, or the candidate is the text's best spelling of the value and has most of it. */
export function agreesWith(candidate: Candidate, cell: Cell): boolean {
  if (hasValueOf(candidate, cell)) return true;
  if (candidate.choices || candidate.paraphrase || cell.value.truth !== undefined) return false;
  const least = Math.max(0.5, cell.matches[0]?.coverage ?? 1);
  const isBest = cell.matches.some(
    ({ from, to, coverage }) => from === candidate.from && to === candidate.to && coverage >= least,
  );
  return isBest && !isRivalOf(candidate, cell);
}

/** True if the candidate shares words with the cell's one value, and is another value: `Series 5 Home`, `Series 6 Home`. */
export const isRivalOf = ({ slot, span }: Candidate, { value }: Cell): boolean =>
  !value.members.length && slot.relation(value.words, span) === 'rival';
