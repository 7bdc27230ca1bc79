// The baseline that needs no model: an item is supported where the text spells its value, and otherwise unmentioned.
import type { ParsedItem, ParsedPair } from '../align/parse.js';
import type { RawFinding } from '../clean/verdicts.js';
import type { Range } from '../text/compare.js';
import { wholeMatches } from '../text/search.js';
import type { AlignedText } from './alignment.js';

const placesOf = ({ value }: ParsedItem, { words }: ParsedPair): Range[] =>
  wholeMatches(value.words, words).filter(({ fit }) => fit === 'exact');

export function ruleByMatching(pair: ParsedPair): RawFinding[] {
  return pair.items.map((item, index) => {
    const places = placesOf(item, pair);
    const [verdict, textValue] = places.length
      ? (['supported', item.raw.value] as const)
      : (['unmentioned', null] as const);
    return { slot: item.raw.slot, item: index, verdict, textValue, confidence: 1, places };
  });
}

export function alignByMatching(pair: ParsedPair): AlignedText {
  const slots = new Array<string | undefined>(pair.words.length);
  for (const item of pair.items) for (const { from, to } of placesOf(item, pair)) slots.fill(item.name.key, from, to);
  return { pair, slots };
}
