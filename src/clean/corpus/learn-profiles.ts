import type { ItemInPair } from '../../align/lexicon/learn-words.js';
import type { Lexicon } from '../../align/lexicon/lexicon.js';
import { type ParsedPair, valuesIn } from '../../align/parse.js';
import { entryOf, Frequencies, groupsBy } from '../../util/frequencies.js';
import type { Term } from '../../text/terms.js';
import { roundingOf } from '../candidates/patterns.js';
import { codesIn, measureAt } from '../candidates/spans.js';
import { paraphraseLearner } from './learn-paraphrases.js';
import type { SlotProfile } from './profile.js';

/** A pattern is kept from this many examples. Whether to believe it is for the scorer to say. */
const MIN_EXAMPLES = 3;
const MAX_NEIGHBOURS = 12;
/** Bounds the work for a slot that most of a large corpus has. */
const MAX_SIGHTINGS = 5000;

export function learnProfiles(pairs: readonly ParsedPair[], { slots }: Lexicon): SlotProfile[] {
  const listings = slots.map((): ItemInPair[] => []);
  for (const pair of pairs) for (const item of pair.items) listings[item.slot].push({ pair, item });
  const learnParaphrases = paraphraseLearner(pairs);
  const profiles = listings.map((all): SlotProfile => {
    const step = Math.ceil(all.length / MAX_SIGHTINGS);
    const own = all.filter((_, i) => i % step === 0);
    return {
      ...describeValues(own),
      ...learnNeighbours(own),
      measures: learnMeasures(own),
      paraphrases: learnParaphrases(own),
    };
  });
  const foretold = new Frequencies<string>();
  for (const { paraphrases } of profiles)
    for (const key of new Set(paraphrases.map((each) => each.key))) foretold.add(key);
  for (const { paraphrases } of profiles) for (const each of paraphrases) each.slots = foretold.of(each.key);
  return profiles;
}

const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const rounded = (number: number): number => Number(number.toPrecision(4));

/** The logarithm of a term's amount, in its base unit. */
export const logAmountOf = ({ amount = NaN, unit }: Term): number => Math.log(amount * (unit?.sizes[0] ?? 1) + 1e-3);

function describeValues(
  listings: readonly ItemInPair[],
): Pick<SlotProfile, 'suffixes' | 'amounts' | 'codeShare' | 'distinctShare' | 'topShare' | 'length'> {
  const values = listings.flatMap(({ item }) => valuesIn(item)).filter(({ words }) => words.length);
  const [suffixes, counts] = [new Frequencies<string>(), new Frequencies<number>()];
  for (const { hash } of values) counts.add(hash);
  const logs = new Map<string, number[]>();
  for (const { words } of values) {
    const [{ term }, next] = words;
    if (term.amount === undefined) continue;
    entryOf(logs, term.unit?.base ?? '', () => []).push(logAmountOf(term));
    if (!term.unit && words.length === 2 && next.term.kind === 'word') suffixes.add(next.term.stem);
  }
  const spreadOf = (own: number[], middle = median(own)): [number, number] => [
    rounded(middle),
    rounded(own.reduce((sum, each) => sum + Math.abs(each - middle), 0.5) / own.length),
  ];
  return {
    suffixes: [...suffixes]
      .filter(([, count]) => count >= Math.max(MIN_EXAMPLES, values.length / 10))
      .map(([stem]) => stem),
    amounts: Object.fromEntries(
      [...logs].filter(([, own]) => own.length >= MIN_EXAMPLES).map(([base, own]) => [base, spreadOf(own)]),
    ),
    codeShare: rounded(
      values.filter((value) => codesIn(value).some(({ from, to }) => from === 0 && to === value.words.length)).length /
        (values.length + 1),
    ),
    distinctShare: rounded(counts.size / (values.length + 1)),
    topShare: rounded((counts.ranked()[0]?.[1] ?? 0) / (listings.length + 1)),
    length: median(values.map(({ words }) => words.length)) ?? 0,
  };
}

function learnNeighbours(listings: readonly ItemInPair[]): Pick<SlotProfile, 'before' | 'after' | 'hedgedShare'> {
  const [before, after, anywhere] = [new Frequencies<string>(), new Frequencies<string>(), new Frequencies<string>()];
  let [stated, hedged] = [0, 0];
  for (const { pair, item } of listings) {
    const { words, hedges } = pair;
    const matches = item.matches.filter(({ coverage }) => coverage >= 0.5);
    for (const { from, to } of matches) {
      if (words[from - 1]?.line === words[from].line) before.add(words[from - 1].term.stem);
      if (words[to]?.line === words[from].line) after.add(words[to].term.stem);
    }
    if (!matches.length) continue;
    stated++;
    hedged += Number(
      matches.every((match) =>
        (['limit', 'fit', 'bundle', 'purpose'] as const).some((kind) => hedges.before(kind, match) < 4),
      ),
    );
  }
  const least = Math.max(MIN_EXAMPLES, stated / 100);
  const frequent = new Set([...before, ...after].flatMap(([stem, count]) => (count >= least ? stem : [])));
  for (const [{ words }, items] of frequent.size ? groupsBy(listings, ({ pair }) => pair) : [])
    for (const { term } of words) if (frequent.has(term.stem)) anywhere.add(term.stem, items.length);
  const telling = (beside: Frequencies<string>): string[] =>
    beside
      .ranked()
      .filter(([stem, count]) => count >= least && count >= 0.2 * anywhere.of(stem))
      .slice(0, MAX_NEIGHBOURS)
      .map(([stem]) => stem);
  return { before: telling(before), after: telling(after), hedgedShare: rounded(hedged / (stated + 1)) };
}

interface Comparison {
  /** The text's amount, and the table's. */
  stated: number;
  listed: number;
  rounding: number;
}

/** Where tables have bare numbers, the factor between a text's unit and theirs is the commonest ratio of the two. */
function learnMeasures(listings: readonly ItemInPair[]): SlotProfile['measures'] {
  const byMeasure = new Map<string, Comparison[]>();
  const amounts = new Frequencies<number>();
  for (const { pair, item } of listings) {
    const [only, ...more] = item.value.words;
    const listed = only?.term.amount;
    if (!listed || only.term.unit || more.length) continue;
    amounts.add(listed);
    pair.words.forEach(({ term }, at) => {
      const measure = measureAt(pair.words, at);
      if (measure !== undefined && term.amount)
        entryOf(byMeasure, measure, () => []).push({ stated: term.amount, listed, rounding: roundingOf(term.surface) });
    });
  }
  return [...byMeasure].flatMap(([measure, comparisons]): SlotProfile['measures'] => {
    const isBorneOut = (hits: Comparison[], share: number, values: number): boolean =>
      hits.length >= Math.max(MIN_EXAMPLES, share * comparisons.length) &&
      new Set(hits.map(({ listed }) => listed)).size >= values;
    // Where most tables have a 1, so do most texts, of anything.
    const byChance =
      comparisons.reduce((sum, { stated }) => sum + amounts.of(stated), 0) / listings.length / comparisons.length;
    if (
      isBorneOut(
        comparisons.filter(({ stated, listed }) => stated === listed),
        byChance + 0.35 * (1 - byChance),
        2,
      )
    )
      return [[measure, 1]];
    const factor = median(comparisons.map(({ stated, listed }) => listed / stated));
    const hits = comparisons.filter(
      ({ stated, listed, rounding }) =>
        Math.abs(stated * factor - listed) <= Math.min(0.05 * listed, factor * rounding + 0.01 * listed),
    );
    return isBorneOut(hits, 0.6, MIN_EXAMPLES) ? [[measure, rounded(factor)]] : [];
  });
}
