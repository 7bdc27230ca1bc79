// The baseline that needs no model: an item is supported where the text spells its value, and otherwise unmentioned.
import type { Cell, ParsedPair } from '../align/parse.js';
import type { RawFinding } from '../clean/verdicts.js';
import type { Range } from '../text/compare.js';
import { wholeMatches } from '../text/search.js';
import type { AlignedText } from './alignment.js';

const placesOf = ({ value }: Cell, { words }: ParsedPair): Range[] =>
  wholeMatches(value.words, words).filter(({ fit }) => fit === 'exact');

export function ruleByMatching(pair: ParsedPair): RawFinding[] {
  return pair.cells.map((cell, item) => {
    const places = placesOf(cell, pair);
    const [verdict, textValue] = places.length
      ? (['supported', cell.item.value] as const)
      : (['unmentioned', null] as const);
    return { slot: cell.item.slot, item, verdict, textValue, confidence: 1, places };
  });
}

export function alignByMatching(pair: ParsedPair): AlignedText {
  const slots = new Array<string | undefined>(pair.words.length);
  for (const cell of pair.cells) for (const { from, to } of placesOf(cell, pair)) slots.fill(cell.name.key, from, to);
  return { pair, slots };
}
