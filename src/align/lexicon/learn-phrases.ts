import { contains, lengthOf, type Range } from '../../text/compare.js';
import type { Match } from '../../text/search.js';
import type { Token } from '../../text/tokens.js';
import { MatchIndex } from '../match-index.js';
import { type ParsedItem, type ParsedPair, type Value, valuesIn } from '../parse.js';
import { entryOf, Frequencies, groupsBy } from '../../util/frequencies.js';
import type { PhraseData, SlotData } from './data.js';
import { keysOf, PhraseBook, precisionOf } from './phrases.js';

/** A longer value is prose, which no other text will repeat. */
const MAX_PHRASE_WORDS = 10;

const numbersIn = (words: readonly Token[]): number => words.filter(({ term }) => term.kind === 'number').length;

const wordsIn = ({ from, to }: Range): number[] => Array.from({ length: to - from }, (_, i) => from + i);

/** True if the match holds as much of the value as any does. */
const isBest = ({ coverage }: Match, { matches }: ParsedItem): boolean => coverage === matches[0].coverage;

/** The tables' values and the texts' ways of writing them, each with how often it is borne out. */
export function learnPhrases(pairs: readonly ParsedPair[], slots: SlotData[]): PhraseData[] {
  const book = new PhraseBook();
  const spellings = new Map<
    PhraseData,
    { own: Frequencies<string>; borrowed: Frequencies<string>; uses: number; coverage: number }
  >();
  const note = (
    fold: number,
    slot: number,
    words: readonly Token[],
    kind: 'own' | 'borrowed',
    value: Value | undefined,
    coverage = 1,
  ): void => {
    if (words.length > MAX_PHRASE_WORDS || words.every(({ term }) => term.isStopword)) return;
    let phrase = book.find(slot, words);
    if (!phrase) book.add((phrase = { keys: keysOf(words), slot, seen: 0, agreed: 0 }));
    phrase.folds = (phrase.folds ?? 0) | (1 << fold);
    const entry = entryOf(spellings, phrase, () => ({
      own: new Frequencies<string>(),
      borrowed: new Frequencies<string>(),
      uses: 0,
      coverage: 0,
    }));
    entry.uses++;
    entry.coverage += coverage;
    if (value) entry[kind].add(value.text.replace(/\p{Cf}/gu, '').trim());
  };

  for (const { items, words, fold } of pairs) {
    for (const item of items) {
      const { slot, value } = item;
      if (value.truth === undefined) for (const each of valuesIn(item)) note(fold, slot, each.words, 'own', each);
      const [match] = item.matches;
      if (!match) continue;
      const stated = words.slice(match.from, match.to);
      // A fuller name may be borrowed, but never a figure that the text doesn't give.
      const saysNoMore =
        value.truth === undefined && !value.members.length && numbersIn(stated) === numbersIn(value.words);
      note(
        fold,
        slot,
        stated,
        'borrowed',
        saysNoMore ? value : undefined,
        match.coverage * (value.members.length > 2 && match.fit === 'partial' ? 0.5 : 1),
      );
    }
  }
  const texts = new Frequencies<PhraseData>();
  for (const pair of pairs) countAgreement(pair, book, slots, texts);
  markBackground(pairs, book, slots);

  return [...spellings].map(([phrase, { own, borrowed, uses, coverage }]) => {
    const [usual] = borrowed.ranked();
    const spelling = own.ranked()[0]?.[0] ?? (usual && usual[1] >= Math.max(2, uses / 2) ? usual[0] : undefined);
    // A value that texts have hardly more often when their table lists it is just a common word. That shows against all
    // texts or, where it often disagrees, against those whose table has another value.
    const listed = own.total();
    const whenListed = phrase.agreed / listed;
    const otherwise = (phrase.seen - phrase.agreed) / Math.max(1, slots[phrase.slot].pairs - listed);
    const isCommon =
      listed >= 20 &&
      (whenListed < Math.min(0.6, (1.6 * texts.of(phrase)) / pairs.length) ||
        (precisionOf(phrase) < 0.7 && whenListed < 2 * otherwise));
    // Nor can a scrap of values, such as the maker in the names of its programs, be a value by itself.
    const isFragment = !listed && coverage < 0.45 * uses;
    return { ...phrase, spelling, ...((isCommon || isFragment) && { onlySupports: true }) };
  });
}

/** A maker's name may be a part of most of a slot's values, and be in most texts for another reason. */
function markBackground(pairs: readonly ParsedPair[], book: PhraseBook, slots: readonly SlotData[]): void {
  // By slot and by phrase: pairs whose text gives the slot's value beyond doubt, and the others.
  const [given, notGiven] = [new Frequencies<number>(), new Frequencies<number>()];
  const [inGiven, alone] = [new Frequencies<PhraseData>(), new Frequencies<PhraseData>()];
  const besideGiven = new Map<PhraseData, Frequencies<string>>();
  for (const { items, words } of pairs) {
    const hitsBySlot = groupsBy(book.hits(words), ({ phrase }) => phrase.slot);
    for (const [slot, own] of groupsBy(items, (item) => item.slot)) {
      const sure = own
        .flatMap((item) => item.matches.filter((match) => isBest(match, item)))
        .filter((match) => match.coverage >= 0.6 && (match.fit !== 'partial' || lengthOf(match) > 1));
      const sureWords = new Set(sure.flatMap(wordsIn));
      const isInValue = ({ keys }: PhraseData, joined = keys.join('')): boolean =>
        own.some(
          ({ value }) =>
            value.key.includes(joined) || keys.every((key) => value.words.some(({ term }) => term.key === key)),
        );
      (sure.length ? given : notGiven).add(slot);
      for (const [phrase, hits] of groupsBy(hitsBySlot.get(slot) ?? [], (hit) => hit.phrase)) {
        const isStating = hits.flatMap(wordsIn).some((at) => sureWords.has(at)) || isInValue(phrase);
        if (sure.length && !isStating)
          entryOf(besideGiven, phrase, () => new Frequencies<string>()).add(own[0].value.key);
        else (sure.length ? inGiven : alone).add(phrase);
      }
    }
  }
  for (const [phrase, values] of besideGiven) {
    const count = values.total();
    // Words that keep to one value are another name for it.
    if (values.ranked()[0][1] >= count / 2) continue;
    const rate = count / (given.of(phrase.slot) - inGiven.of(phrase));
    const rateOtherwise = (alone.of(phrase) + inGiven.of(phrase)) / (notGiven.of(phrase.slot) + inGiven.of(phrase));
    // Any number may stand anywhere, and it is for the network to tell by its context.
    const givenShare = given.of(phrase.slot) / (given.of(phrase.slot) + notGiven.of(phrase.slot));
    if (
      count >= 10 &&
      rate >= Math.max(0.5 * rateOtherwise, 0.3 * givenShare) &&
      !slots[phrase.slot].multiValued &&
      !/^\d/.test(phrase.keys[0])
    )
      phrase.isBackground = true;
  }
}

function countAgreement(pair: ParsedPair, book: PhraseBook, slots: SlotData[], texts: Frequencies<PhraseData>): void {
  const agreed = new Map<PhraseData, boolean>();
  const hits = book.hits(pair.words);
  const [matches, listed] = [new MatchIndex(pair), new Set(pair.items.map(({ slot }) => slot))];
  for (const phrase of new Set(hits.map((hit) => hit.phrase))) texts.add(phrase);
  for (const hit of hits) {
    const { slot } = hit.phrase;
    if (!listed.has(slot)) continue;
    const agrees = matches.some(
      hit,
      ({ item, match }) =>
        item.slot === slot && isBest(match, item) && (match.fit !== 'partial' || contains(match, hit)),
    );
    if (matches.isNested(slot, hit)) {
      slots[slot].nested.seen++;
      slots[slot].nested.agreed += Number(agrees);
    }
    agreed.set(hit.phrase, agrees || agreed.get(hit.phrase) === true);
  }
  for (const [phrase, agrees] of agreed) {
    phrase.seen++;
    phrase.agreed += Number(agrees);
  }
}
