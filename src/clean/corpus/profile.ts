// What a slot's values are like, and how texts bring them in. These types are a part of the model file's format.

/** Words that foretell a value without spelling it. */
export interface Paraphrase {
  /** One stem or two, as `phrasingsOf` gives them. */
  key: string;
  value: string;
  /** How many times commoner the words are beside this value than beside the slot's others. */
  lift: number;
  /** How many times commoner they are where the value is not spelled than where it is. A mere companion has about 1. */
  substitution?: number;
  /** Of the lift, in standard deviations. */
  significance: number;
  /** How many slots the words foretell. The name of a product line foretells many. */
  slots: number;
}

/** A model of format 1 has no profiles, and gets `BLANK_PROFILE` for each slot. */
export interface SlotProfile {
  /** Stems that often stand just before its values, and just after them. */
  before: string[];
  after: string[];
  /** For a slot of bare numbers: the units and nouns that texts give them, and what the text's number is multiplied by. */
  measures: [measure: string, factor: number][];
  /** Stems that follow the number in its values, as the `x` of `30 x` does. */
  suffixes: string[];
  paraphrases: Paraphrase[];
  /** By base unit, or by the empty string for none: the median and the spread of the logarithms of its amounts. */
  amounts: Record<string, [median: number, spread: number]>;
  codeShare?: number;
  distinctShare?: number;
  /** The share of its tables that have its commonest value. */
  topShare?: number;
  /** The usual number of words in a value. */
  length?: number;
  /** The share of its stated values that are hedged as a limit, or as what the product fits or comes with. */
  hedgedShare?: number;
}

export const BLANK_PROFILE: SlotProfile = {
  before: [],
  after: [],
  measures: [],
  suffixes: [],
  paraphrases: [],
  amounts: {},
};
