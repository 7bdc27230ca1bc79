import { isAlike } from '../../text/compare.js';
import type { Token } from '../../text/tokens.js';
import { type ParsedItem, type ParsedPair, valuesIn } from '../parse.js';
import { Frequencies } from '../../util/frequencies.js';
import type { SlotData, Zone } from './data.js';
import { companionKey, isModelNumber, shapeOf, zoneOf } from './slot.js';

export interface ItemInPair {
  pair: ParsedPair;
  item: ParsedItem;
}

type WordFacts = Pick<SlotData, 'shapes' | 'zones' | 'valueWords' | 'optionalWords' | 'variantWords' | 'companions'>;

const MAX_NAME_WORDS = 8;

/** What each word of one slot's values is worth, from the items that list it. */
export function learnWords(listings: readonly ItemInPair[]): WordFacts {
  const listed = new Frequencies<string>();
  const afterModelNumber = new Frequencies<string>();
  const companions = new Set<string>();
  const shapes = new Frequencies<string>();
  const [both, tableOnly, textOnly] = [new Frequencies<string>(), new Frequencies<string>(), new Frequencies<string>()];
  const has = (words: readonly Token[], { term }: Token): boolean => words.some((other) => isAlike(term, other.term));
  const zones = new Frequencies<Zone>();
  let stated = 0;

  for (const { pair, item } of listings) {
    for (const { words } of valuesIn(item).filter((value) => value.words.length <= MAX_NAME_WORDS)) {
      words.forEach(({ term }, at) => {
        if (term.kind !== 'word') return;
        listed.add(term.key);
        if (term.key.length > 1 && isModelNumber(words[at - 1]?.term)) afterModelNumber.add(term.key);
        for (const other of words.slice(0, at))
          if (other.term.kind === 'word') companions.add(companionKey(term.key, other.term.key));
      });
    }
    const [match] = item.matches;
    if (!match || match.coverage < 0.3) continue;
    stated++;
    zones.add(
      zoneOf(
        pair.words,
        item.matches.filter(({ coverage }) => coverage === match.coverage),
      ),
    );
    shapes.add(shapeOf(pair.words, match));
    if (item.value.members.length || item.value.words.length > MAX_NAME_WORDS) continue;
    const around = pair.words.slice(Math.max(0, match.from - 1), match.to + 1);
    for (const word of item.value.words) (has(around, word) ? both : tableOnly).add(word.term.key);
    for (const word of around) if (!has(item.value.words, word)) textOnly.add(word.term.key);
  }

  const words = [...listed.keys()];
  const agreement = (key: string): number =>
    (both.of(key) + 1) / (both.of(key) + tableOnly.of(key) + textOnly.of(key) + 2);
  const shareIn = (zone: Zone): number => (zones.of(zone) + 1) / (stated + 3);
  return {
    shapes: [...shapes].filter(([, count]) => count > 1).map(([shape, count]) => [shape, count / stated]),
    zones: { opening: shareIn('opening'), title: shareIn('title'), body: shareIn('body') },
    valueWords: words.filter((key) => listed.of(key) > 1),
    optionalWords: words.filter((key) => agreement(key) < 0.25),
    // Texts never leave such a word out, so it is a part of what the thing is.
    variantWords: words.filter(
      (key) =>
        afterModelNumber.of(key) >= Math.max(2, 0.8 * listed.of(key)) &&
        both.of(key) >= 0.85 * (both.of(key) + tableOnly.of(key)) &&
        agreement(key) > 0.15,
    ),
    companions: [...companions],
  };
}
