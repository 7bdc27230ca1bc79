// Labelled pairs made by editing others, for the kinds of fault that real labels have too seldom.
import type { ParsedItem, ParsedPair } from '../../src/align/parse.js';
import type { Lexicon } from '../../src/align/lexicon.js';
import { holds } from '../../src/align/matching.js';
import { mayHoldSeveral } from '../../src/align/slots/slot.js';
import type { Item } from '../../src/pair/pair.js';
import { contains } from '../../src/text/compare.js';
import { phrasesIn } from '../../src/text/languages/language.js';
import { numbersDiffer, shareWithin } from '../../src/text/relation.js';
import { partialMatches, wholeMatches } from '../../src/text/search.js';
import { pick, type Random, shuffled } from '../../src/util/random.js';
import type { Grade, Labelled } from './labels.js';

export const EDITS = ['planted', 'decoyed', 'hedged', 'appended', 'renamed', 'misread', 'borrowed'] as const;
export type Edited = Labelled & { edit: (typeof EDITS)[number] };

/** `parsed` is the labelled pair, matched by the lexicon. */
export function editsOf(labelled: Labelled, parsed: ParsedPair, lexicon: Lexicon, random: Random): Edited[] {
  const { pair, stated } = labelled;
  const single = parsed.items.filter(
    (item) =>
      item.slot >= 0 &&
      item.value.truth === undefined &&
      !item.value.members.length &&
      parsed.items.filter(({ slot }) => slot === item.slot).length === 1,
  );
  const isStated = (item: ParsedItem): boolean | undefined => stated[parsed.items.indexOf(item)];
  const edited: Edited[] = [];
  /** Labels only the item's slot: whether what the table now has for it is stated, and whether to write `value`. */
  const add = (
    edit: Edited['edit'],
    item: ParsedItem,
    text: string,
    now: Item | undefined,
    isNowStated: boolean,
    value: string,
    grade: Grade,
    leftOut?: Item,
  ): void => {
    const mr = pair.mr.flatMap((each) => (each === item.raw ? (now ?? []) : each === leftOut ? [] : each));
    const wanted = parsed.parser.value(value);
    edited.push({
      edit,
      pair: { ...pair, text, mr },
      stated: mr.map((each) => (each === now ? isNowStated : undefined)),
      grade: ({ slot, textValue, verdict }) => {
        if (parsed.parser.name(slot).key !== item.name.key || (now && verdict === 'missing'))
          return { grade: 'unscored' };
        const found = parsed.parser.value(textValue ?? '');
        if (holds({ value: wanted }, found)) return { grade };
        // A scrap of the value is wrong, and so are words that run far past it.
        const shares = [shareWithin(found.words, wanted.words), shareWithin(wanted.words, found.words)];
        return { grade: Math.max(...shares) === 1 && Math.min(...shares) < 2 / 3 ? 'wrong' : 'unscored' };
      },
      dueChanges: 0,
    });
  };

  const plain = pick(
    single.filter((item) => isStated(item) && item.matches[0]?.fit === 'exact'),
    random,
  ) as ParsedItem | undefined;
  if (plain) {
    const other = random() < 0.5 ? otherValue(plain, parsed, lexicon, random) : undefined;
    const isDecoy = other && partialMatches(parsed.parser.value(other.value).words, parsed.words, () => 1).length > 0;
    add(isDecoy ? 'decoyed' : 'planted', plain, parsed.text, other, false, plain.raw.value, 'right');
    const text = plain.matches.length <= 2 && hedged(plain, parsed, random);
    if (text) {
      add('hedged', plain, text, other, false, plain.raw.value, 'wrong');
      add('hedged', plain, text, plain.raw, false, plain.raw.value, 'wrong');
    }
    const trap = misread(plain, parsed, random);
    if (trap) add('misread', plain, trap.text, trap.isOwn ? other : plain.raw, false, trap.value, trap.grade);
    // Under a name that training never saw.
    if (random() < 0.3)
      add('renamed', plain, parsed.text, { ...plain.raw, slot: `${plain.raw.slot} (new)` }, true, '', 'unscored');
  }

  const isShort = ({ slot, value }: ParsedItem): boolean =>
    lexicon.slots[slot].data.pairs >= 10 && value.words.length <= 4;
  const silent = pick(
    single.filter((item) => isStated(item) === false && isShort(item)),
    random,
  ) as ParsedItem | undefined;
  if (silent) {
    // Half are respelt, into a value that no table has had.
    const respelt = (word: string): string => word[0] + [...word.slice(1)].reverse().join('');
    const isWords = silent.value.words.every(({ term }) => term.kind === 'word');
    const value = isWords && random() < 0.5 ? silent.raw.value.replace(/\p{L}{3,}/gu, respelt) : silent.raw.value;
    add(
      'appended',
      silent,
      withClause(parsed.text, `${silent.raw.slot}: ${value}`, random),
      undefined,
      false,
      value,
      'right',
    );
  }
  const loans = single
    .filter((item) => isStated(item) === false)
    .flatMap((item) => loansFor(item, parsed.items.filter(isStated), parsed, lexicon));
  if (loans.length) {
    const { item, lender, value } = pick(loans, random);
    const leftOut = random() < 0.4 ? lender.raw : undefined;
    add('borrowed', item, parsed.text, { slot: item.raw.slot, value }, false, '', 'unscored', leftOut);
  }
  return edited;
}

/** Values of the item's slot that the text has only in the words of a competing slot: the `low` of `low price`. */
function loansFor(
  item: ParsedItem,
  stated: ParsedItem[],
  pair: ParsedPair,
  { slots }: Lexicon,
): { item: ParsedItem; lender: ParsedItem; value: string }[] {
  const slot = slots[item.slot];
  if (mayHoldSeveral(slot.data)) return [];
  return slot.data.values.slice(0, 300).flatMap(([, { spelling: value }]) => {
    const places = wholeMatches(pair.parser.value(value).words, pair.words);
    const lends = ({ slot: other, matches }: ParsedItem): boolean =>
      slot.competesWith(other) && places.every((place) => matches.some((match) => contains(match, place)));
    const lender = places.length ? stated.find(lends) : undefined;
    return lender ? { item, lender, value } : [];
  });
}

/** A wrong value for the item: for choice one that matching is likely to find, as another slot's amount or a near miss is. */
function otherValue(item: ParsedItem, pair: ParsedPair, lexicon: Lexicon, random: Random): Item | undefined {
  const slot = lexicon.slots[item.slot];
  if (mayHoldSeveral(slot.data)) return undefined;
  const { words } = item.value;
  const others = slot.data.values
    .slice(0, 300)
    .map(([, { spelling }]) => pair.parser.value(spelling))
    .filter((value) => value.words.length && (!shareWithin(value.words, words) || numbersDiffer(value.words, words)));
  const borrowed = others.filter(({ key }) =>
    pair.items.some(
      (each) => each.value.key === key && each.matches.length && !slot.data.sharesWordsWith.includes(each.slot),
    ),
  );
  const absent = others.filter((value) => !wholeMatches(value.words, pair.words).length);
  const near = absent.filter((value) => shareWithin(value.words, words) > 0);
  const value = pick(borrowed.length ? borrowed : near.length && random() < 0.5 ? near : absent, random);
  return value && { slot: item.raw.slot, value: value.text };
}

/** The text with the item's one quantity turned into a pack, one of three dimensions, or an amount or a unit that the slot never has. */
function misread(
  { matches, raw }: ParsedItem,
  { text, words }: ParsedPair,
  random: Random,
): { text: string; value: string; grade: Grade; isOwn?: boolean } | undefined {
  const [{ from, to }] = matches;
  const { start, end, term } = words[from];
  const { amount, unit, surface } = term;
  if (matches.length > 1 || to - from > 1 || !amount || !unit?.name || !/^\d/.test(surface)) return undefined;
  const times = (factor: number): string => surface.replace(/^[\d.,]+/, `${Number((amount * factor).toPrecision(2))}`);
  const saying = (said: string): string => text.slice(0, start) + said + text.slice(end);
  if (random() < 0.4) {
    const otherKind = `${amount} ${unit.base === 'm' ? 'g' : 'mm'}`;
    const far = random() < 0.3 ? otherKind : times(pick([1 / 16, 1 / 40, 30], random));
    return { text: saying(far), value: far, grade: 'wrong' };
  }
  if (unit.base === 'm') {
    const sides = shuffled([amount, 9.3, 42], random).join(' x ');
    return { text: saying(surface.replace(/^[\d.,]+/, sides)), value: raw.value, grade: 'wrong', isOwn: true };
  }
  const total = surface.replace(/^[\d.,]+/, `${2 * amount}`);
  return { text: saying(`${total} (2x${surface})`), value: total, grade: 'right' };
}

/** The text with the clause after one of its sentences, or at its end. */
function withClause(text: string, clause: string, random: Random): string {
  const stop = pick([...text.matchAll(/\. |\n| \| |。/g)], random);
  return stop && random() < 0.7
    ? text.slice(0, stop.index) + stop[0] + clause + text.slice(stop.index)
    : text + pick(['\n', '. ', ' | '], random) + clause + pick(['', '.', '\n'], random);
}

/** The text with a hedge ("up to", "not", "fits") at each place that spells the item's value. */
function hedged({ matches }: ParsedItem, pair: ParsedPair, random: Random): string {
  const { words, parser } = pair;
  const isAmount = words[matches[0].from].term.kind === 'number';
  const kind = pick(
    ['negation', 'negation', 'offer', 'fit', 'comparison', ...(isAmount ? (['limit', 'limit'] as const) : [])] as const,
    random,
  );
  const { before, after } = parser.language.hedges[kind];
  const standsAfter = after !== undefined && kind !== 'fit' && kind !== 'comparison' && random() < 0.4;
  const phrase = pick(phrasesIn(standsAfter ? after : before), random);
  const gap = pick([0, 0, 0, 1, 1, 2], random);
  let { text } = pair;
  for (const { from, to } of phrase ? matches.toSorted((a, b) => b.from - a.from) : []) {
    const [edge, wanted] = standsAfter ? [to - 1, to - 1 + Math.min(gap, 1)] : [from, from - gap];
    const word = words[words[wanted]?.clause === words[edge].clause && !words[wanted].glued ? wanted : edge];
    const at = standsAfter ? word.end : word.start;
    text = `${text.slice(0, at)}${phrase.startsWith('-') ? '' : ' '}${phrase} ${text.slice(at)}`;
  }
  return phrase ? text : '';
}
