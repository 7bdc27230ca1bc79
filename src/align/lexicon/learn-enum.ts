import type { Random } from '../../util/random.js';
import { overlaps, type Range } from '../../text/compare.js';
import type { ParsedItem, Parser, Value } from '../parse.js';
import { Frequencies } from '../../util/frequencies.js';
import { type EnumClassifier, contextOf } from './enum-classifier.js';
import type { EnumData, TriggerData } from './data.js';
import type { Anchored } from './learn-triggers.js';
import type { Lexicon } from './lexicon.js';
import type { Slot } from './slot.js';

const MAX_ENUM_VALUES = 12;
const MAX_EXAMPLES = 12_000;

/** The few values that nearly all of a slot's items have, if there are such. Quantities are read as they stand. */
export function fewValues(items: readonly ParsedItem[], parser: Parser): string[] | undefined {
  const counts = new Frequencies<string>();
  const first = new Map<string, Value>();
  for (const { value } of items) {
    const key = String(value.truth ?? value.key);
    counts.add(key);
    if (!first.has(key)) first.set(key, value);
  }
  const isYesOrNo = counts.of('true') + counts.of('false') >= 0.8 * items.length;
  const usual = counts
    .ranked()
    .filter(([key, count]) => (isYesOrNo ? first.get(key)?.truth !== undefined : count >= 10))
    .slice(0, MAX_ENUM_VALUES);
  const values = usual.map(([key]) => first.get(key) as Value);
  if (isYesOrNo)
    return values.length > 1
      ? values.map(({ text }) => text)
      : [values[0].text, parser.truthValue(!values[0].truth).text];
  const covered = usual.reduce((sum, [, count]) => sum + count, 0);
  const quantities = values.filter(({ words }) => words.length === 1 && words[0].term.kind === 'number').length;
  const isEnum = values.length > 1 && covered >= 0.97 * items.length && quantities <= values.length / 2;
  return isEnum && values.every(({ members }) => !members.length) ? values.map(({ text }) => text) : undefined;
}

/** Teaches a slot's reader, and finds which of its values mean the same. */
export function learnEnum(
  slot: Slot,
  choice: EnumClassifier,
  corpus: readonly (Anchored & { cues: (TriggerData & Range)[] })[],
  lexicon: Lexicon,
  random: Random,
): EnumData {
  const examples: { context: string[]; value: number }[] = [];
  const swaps = choice.values.map(() => choice.values.map(() => 0)); // [spelled in the text][listed in the table]

  for (const { pair, anchors, cues } of corpus) {
    const { words } = pair;
    const item = pair.items.find((each) => each.slot === slot.index);
    const value = item ? choice.indexOf(item.value) : -1;
    if (value < 0) continue;
    const isTaken = (range: Range): boolean =>
      anchors.some((anchor) => anchor.slot !== slot.index && overlaps(anchor, range));
    const triggeredSlots = (at: number): number[] | undefined =>
      cues.find(({ from, to }) => from <= at && at < to)?.slots;
    const isTrigger = (at: number): boolean =>
      triggeredSlots(at)?.includes(slot.index) === true && !isTaken({ from: at, to: at + 1 });
    const isForeign = (at: number): boolean =>
      isTaken({ from: at, to: at + 1 }) || triggeredSlots(at)?.includes(slot.index) === false;

    let range: Range | undefined = anchors.find((anchor) => anchor.item === item);
    if (range) swaps[value][value]++;
    else {
      for (const hit of lexicon.phrases.hits(words)) {
        const { slot: hitSlot, spelling } = hit.phrase;
        if (hitSlot !== slot.index || !spelling || isTaken(hit) || pair.hedges.isNegated(hit)) continue;
        const spelled = choice.indexOf(lexicon.parser.value(spelling));
        if (spelled >= 0) swaps[spelled][value]++;
      }
      const from = words.findIndex((_, at) => isTrigger(at));
      if (from >= 0) range = { from, to: from + 1 };
      while (range && range.to < words.length && isTrigger(range.to)) range.to++;
    }
    if (range && examples.length < MAX_EXAMPLES) examples.push({ context: contextOf(pair, range, isForeign), value });
  }
  const values = choice.values.map(({ text }) => text);

  return { values, classes: equivalents(swaps, slot, choice.values), votes: choice.learn(examples, random) };
}

/**
 * Mistakes spread over all of a slot's values. So two values mean the same if texts swap them far more often than they
 * swap either with any other. With under four values there is nothing to compare with.
 */
function equivalents(swaps: number[][], slot: Slot, values: Value[]): number[] {
  const between = (a: number, b: number): number => swaps[a][b] + swaps[b][a];
  const isTwin = (a: number, b: number): boolean => {
    const others = values.flatMap((_, c) => (c === a || c === b ? [] : [between(a, c), between(b, c)]));
    const usual = others.reduce((sum, count) => sum + count, 0) / others.length;
    return (
      between(a, b) >= Math.max(10, 0.01 * (swaps[a][a] + swaps[b][b]), 3 * usual, 1.3 * Math.max(...others)) &&
      slot.relation(values[a].words, values[b].words) === 'unrelated'
    );
  };
  return values.map((_, a) => (values.length < 4 ? a : values.findIndex((__, b) => b === a || isTwin(a, b))));
}
