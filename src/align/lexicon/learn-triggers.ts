import type { ParsedPair } from '../parse.js';
import { entryOf, Frequencies } from '../../util/frequencies.js';
import { phrasingsOf } from './phrasings.js';
import type { TriggerData } from './data.js';
import type { Anchor, Lexicon } from './lexicon.js';
import type { Slot } from './slot.js';

export interface Anchored {
  pair: ParsedPair;
  anchors: Anchor[];
}

const MIN_USES = 5;

/** A pair's slots that have few values, with the table's value: those that the text spells, and those it does not. */
interface View {
  spelled: Map<Slot, number>;
  unspelled: Map<Slot, number>;
}

/** Finds the words that paraphrase the values of slots that have few. */
export function learnTriggers(corpus: readonly Anchored[], lexicon: Lexicon): TriggerData[] {
  const viewsByWord = new Map<string, View[]>();
  const views = corpus.map(({ pair, anchors }) => {
    const view: View = { spelled: new Map(), unspelled: new Map() };
    const anchored = new Set(anchors.map(({ item }) => item));
    for (const item of pair.items) {
      const slot = lexicon.slots[item.slot];
      const value = slot.classifier?.indexOf(item.value) ?? -1;
      if (value >= 0) view[anchored.has(item) ? 'spelled' : 'unspelled'].set(slot, value);
    }
    // A word that is a value by itself may still be half of a trigger: `low` is a rating, and `low cost` is not.
    const taken = new Uint8Array(pair.words.length);
    for (const { from, to } of anchors) taken.fill(to - from, from, to);
    const keys = phrasingsOf(pair.words).filter(({ from, to }) =>
      to - from === 1 ? !taken[from] : taken[from] + taken[from + 1] < 2,
    );
    for (const key of new Set(keys.map((phrasing) => phrasing.key))) entryOf(viewsByWord, key, () => []).push(view);
    return view;
  });

  const all = countsOf(views);
  const looseness = views.reduce((sum, view) => sum + loosenessOf(view), 1);
  const cues = [...viewsByWord].flatMap(([key, uses]): TriggerData[] => {
    if (uses.length < Math.max(MIN_USES, views.length / 2500)) return [];
    const counts = countsOf(uses);
    const shares = [...explain(uses, all, views.length, looseness)].filter(([slot, share]) => {
      const [own, usual] = [counts.get(slot) as Counts, all.get(slot) as Counts];
      const probability = usual.unspelled / views.length;
      const isSignificant =
        own.unspelled / uses.length - probability > 3 * Math.sqrt((probability * (1 - probability)) / uses.length);
      const namesIt =
        slot.classifier?.isYesOrNo && slot.name.words.some(({ term }) => key.split(' ').includes(term.stem));
      return share >= 0.3 && isSignificant && (namesIt || takesThePlace(own, usual));
    });
    const slots = shares.map(([slot]) => slot);
    // Texts that paraphrase one slot tend to paraphrase all, so a true trigger must also say that its slot is in the table.
    const unlisted = (among: View[]): number =>
      among.filter(({ spelled, unspelled }) => !slots.some((slot) => spelled.has(slot) || unspelled.has(slot))).length /
      among.length;
    if (!slots.length || unlisted(uses) > Math.min(0.33, 0.03 + 0.55 * unlisted(views))) return [];
    const isSure = shares.reduce((sum, [, share]) => sum + share, 0) >= 0.6;
    return [{ key, slots: slots.map(({ index }) => index), isSure }];
  });
  // Two words add nothing if one of them is a sure trigger of just that slot.
  const sure = new Map(
    cues.filter(({ isSure, slots }) => isSure && slots.length === 1).map(({ key, slots }) => [key, slots[0]]),
  );
  return cues.filter(
    ({ key, slots }) => !key.includes(' ') || !key.split(' ').some((word) => sure.get(word) === slots[0]),
  );
}

interface Counts {
  unspelled: number;
  byValue: Record<keyof View, Frequencies<number>>;
}

function countsOf(views: readonly View[]): Map<Slot, Counts> {
  const counts = new Map<Slot, Counts>();
  const blank = (): Counts => ({ unspelled: 0, byValue: { spelled: new Frequencies(), unspelled: new Frequencies() } });
  for (const view of views) {
    for (const kind of ['spelled', 'unspelled'] as const) {
      for (const [slot, value] of view[kind]) {
        const entry = entryOf(counts, slot, blank);
        entry.byValue[kind].add(value);
        entry.unspelled += Number(kind === 'unspelled');
      }
    }
  }
  return counts;
}

/**
 * The share of a word's uses that each slot accounts for. Each unspelled slot gives off the word at a rate of its own,
 * over two background rates, and expectation maximisation finds the rates.
 */
function explain(uses: readonly View[], all: Map<Slot, Counts>, pairs: number, looseness: number): Map<Slot, number> {
  const sample = uses.slice(0, 500);
  let shares = new Frequencies<Slot>();
  let [anyText, looseText] = [0.25, 0.25];
  for (const { unspelled } of sample)
    for (const slot of unspelled.keys()) shares.add(slot, 0.5 / unspelled.size / sample.length);
  for (let round = 0; round < 15; round++) {
    const rateOf = (slot: Slot): number => shares.of(slot) / (all.get(slot) as Counts).unspelled;
    const next = new Frequencies<Slot>();
    let [nextAny, nextLoose] = [0, 0];
    for (const view of sample) {
      const [anyRate, looseRate] = [anyText / pairs, (looseText * loosenessOf(view)) / looseness];
      let total = anyRate + looseRate;
      for (const slot of view.unspelled.keys()) total += rateOf(slot);
      total *= sample.length;
      for (const slot of view.unspelled.keys()) next.add(slot, rateOf(slot) / total);
      nextAny += anyRate / total;
      nextLoose += looseRate / total;
    }
    [shares, anyText, looseText] = [next, nextAny, nextLoose];
  }
  return shares;
}

/** Some writers spell few of the values, and have words of their own that belong to no slot. */
const loosenessOf = ({ unspelled }: View): number => unspelled.size * (unspelled.size - 1);

/**
 * A paraphrase takes the place of the value, so it is rare where the value is spelled out. A word that only goes with
 * the value, as a product line goes with its maker, is as common there as anywhere.
 */
function takesThePlace({ byValue: word }: Counts, { byValue: all }: Counts): boolean {
  let expected = 0;
  for (const [value, count] of word.unspelled) expected += (count / all.unspelled.of(value)) * all.spelled.of(value);

  return word.spelled.total() + 2 <= 0.35 * expected;
}
