// Turns a model of format 1 or 2 into today's. No other code knows of those formats.
import type { LexiconData } from '../align/lexicon.js';
import { Parser } from '../align/parse.js';
import { BLANK_SLOT, formOf, type SlotData, type ValueData, YES_OR_NO } from '../align/slots/slot.js';
import { FOLDS, type Tally } from '../align/tally.js';
import { stemsOf, type Wording } from '../align/wordings/table.js';
import { Frequencies, groupsBy } from '../util/frequencies.js';
import { hashOf } from '../util/hash.js';
import type { ModelContents } from './file.js';

interface OldSlot extends Pick<SlotData, 'key' | 'name' | 'pairs' | 'matched' | 'status' | 'duplicateOf'> {
  multiValued: boolean;
  listShare?: number;
  beside: SlotData['beside'];
  sharesWordsWith: number[];
  valueWords: string[];
  optionalWords: string[];
  synonyms: [value: string, others: string[]][];
  /** For a slot of few values: each stem's vote for each. */
  choice?: { values: string[]; classes: number[]; votes: [stem: string, weights: number[]][] };
}

interface OldPhrase {
  keys: string[];
  slot: number;
  spelling?: string;
  seen: number;
  agreed: number;
}

interface OldContents extends Omit<ModelContents, 'lexicon' | 'teaching'> {
  lexicon: Omit<LexiconData, 'slots' | 'wordings'> & {
    slots: OldSlot[];
    phrases: OldPhrase[];
    cues: { key: string; slots: number[]; isSure: boolean }[];
  };
  /** Format 2 alone. */
  statistics?: { profiles: { paraphrases: { key: string; value: string; significance: number }[] }[] };
  teaching?: { biases: Record<string, number>; answers: number; pairs: string[] };
}

/** The old formats kept no counts for a paraphrase, so it is given those of one that is usually right. */
const PARAPHRASE = { found: 20, listed: 20, agreed: 19, redundant: 0 };
/** Format 2 also kept words that only tend to go with a value. */
const COMPANION = { found: 30, listed: 20, agreed: 14, redundant: 6 };
const LEAST_SIGNIFICANCE = 9;

/** The old counts are of the whole corpus, and are spread evenly over the folds. */
const tallyOf = (...counts: number[]): Tally => counts.flatMap((count) => new Array<number>(FOLDS).fill(count / FOLDS));

export function migrate(
  stored: unknown,
  weights: Float32Array,
  format: number,
): { contents: ModelContents; weights: Float32Array } {
  const {
    lexicon,
    statistics,
    teaching,
    settings: oldSettings,
    selfCheck,
    network,
    usualValues,
  } = stored as OldContents;
  // Format 1 has no language, and was trained as English.
  const settings = { ...oldSettings, language: oldSettings.language ?? 'en' };
  const parser = new Parser(settings);
  const phrases = groupsBy(lexicon.phrases, ({ slot }) => slot);
  const slots = lexicon.slots.map((slot, index) => slotOf(slot, phrases.get(index) ?? [], parser));
  const stemOf = (key: string): string =>
    parser.language.inflectsValues || /\d/.test(key) ? key : parser.language.stem(key);

  const wordings = lexicon.phrases.map(({ keys, slot, spelling, seen, agreed }): Wording => {
    const value = slots[slot].forms[0]?.[0] === YES_OR_NO ? parser.truthValue(true).text : spelling;
    const found = (seen * lexicon.pairs) / Math.max(1, slots[slot].pairs);
    return {
      words: keys.map(stemOf),
      slot,
      value,
      source: 'spelling',
      tally: tallyOf(found, seen, agreed, 0, (seen - agreed) / 2),
    };
  });
  const paraphrase = (slot: number, words: string[], value: string | undefined, counts = PARAPHRASE): void => {
    const { found, listed, agreed, redundant } = counts;
    if (value !== undefined)
      wordings.push({ words, slot, value, source: 'paraphrase', tally: tallyOf(found, listed, agreed, redundant, 0) });
  };
  for (const { key, slots: own } of lexicon.cues.filter(({ isSure }) => isSure))
    for (const slot of own)
      paraphrase(slot, key.split(' '), likeliestValue(lexicon.slots[slot], key.split(' '), parser));
  statistics?.profiles.forEach(({ paraphrases }, slot) => {
    for (const { key, value, significance } of paraphrases)
      if (significance >= LEAST_SIGNIFICANCE && !lexicon.slots[slot].choice)
        paraphrase(slot, key.split(' '), value, COMPANION);
  });
  lexicon.slots.forEach(({ synonyms }, slot) => {
    const spellings = new Map(slots[slot].values);
    for (const [key, others] of synonyms)
      for (const other of others) paraphrase(slot, stemsOf(parser.value(other).words), spellings.get(key)?.spelling);
  });

  const contents: ModelContents = {
    settings,
    selfCheck,
    network,
    usualValues,
    lexicon: { pairs: lexicon.pairs, frequencies: lexicon.frequencies, slots, wordings },
    teaching: teaching && {
      wordings: [],
      layer: Object.entries(teaching.biases).map(([clue, weight]) => [hashOf(clue), weight]),
      readings: 0,
      answers: teaching.answers,
      pairs: teaching.pairs,
    },
  };
  return { contents, weights: format === 1 && network ? withTriples(weights, network.slots.length + 2) : weights };
}

function slotOf(old: OldSlot, phrases: readonly OldPhrase[], parser: Parser): SlotData {
  const { key, name, pairs, matched, status, duplicateOf, beside, sharesWordsWith, optionalWords } = old;
  const spelled = phrases.filter(({ spelling }) => spelling !== undefined);
  const values = [...groupsBy(spelled, ({ spelling }) => parser.value(spelling as string).key)].map(
    ([value, own]): [string, ValueData] => {
      const agreed = own.reduce((sum, each) => sum + each.agreed, 0);
      const listed = Math.max(1, (agreed * pairs) / Math.max(1, matched));
      return [value, { spelling: own[0].spelling as string, tally: tallyOf(Math.min(pairs, listed), agreed) }];
    },
  );
  const forms = new Frequencies<string>();
  if (old.choice?.values.every((value) => parser.value(value).truth !== undefined)) forms.add(YES_OR_NO);
  else
    for (const { spelling, agreed } of spelled) forms.add(formOf(parser.value(spelling as string).words), agreed + 1);
  const all = forms.total();
  return {
    ...BLANK_SLOT,
    ...{ key, name, pairs, matched, status, duplicateOf, beside, sharesWordsWith, optionalWords, values },
    // Format 1 says only whether the slot holds several values.
    listShare: old.multiValued ? Math.max(0.08, old.listShare ?? 1) : 0,
    tally: tallyOf(pairs, matched),
    sameValues: sameValuesOf(old, parser),
    forms: [...forms].map(([form, count]) => [form, count / all]),
    valueWords: old.valueWords.map((word) => (parser.language.inflectsValues ? word : parser.language.stem(word))),
  };
}

function sameValuesOf({ choice }: OldSlot, parser: Parser): SlotData['sameValues'] {
  const { values = [], classes = [] } = choice ?? {};
  return values.flatMap((value, v): SlotData['sameValues'] => {
    const same = values.filter((_, other) => other !== v && classes[other] === classes[v]);
    return same.length ? [[parser.value(value).key, same]] : [];
  });
}

/** The value that the old classifier gave to the stems. To name a yes-or-no slot was to say yes. */
function likeliestValue({ choice }: OldSlot, stems: string[], parser: Parser): string | undefined {
  if (!choice) return undefined;
  const votes = choice.votes.filter(([stem]) => stems.includes(stem));
  const scores = choice.values.map((value, v) =>
    votes.reduce((sum, [, weights]) => sum + weights[v], parser.value(value).truth ? 2 : 0),
  );
  return choice.values[scores.indexOf(Math.max(...scores))];
}

/** Format 1 ends in the whole matrix of transitions, [size, size]. Later ones have two labels and a score for each. */
function withTriples(weights: Float32Array, size: number): Float32Array {
  const start = weights.length - size * size;
  const triples = [...weights.subarray(start)].flatMap((score, i) =>
    score ? [Math.floor(i / size), i % size, score] : [],
  );
  const stored = new Float32Array(start + triples.length);
  stored.set(weights.subarray(0, start));
  stored.set(triples, start);
  return stored;
}
