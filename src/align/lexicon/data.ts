// What the corpus's counts say. These types are a part of the model file's format.

export type SlotStatus = 'learned' | 'too-few' | 'never-stated' | 'duplicate';

/** A text's first word, the rest of its first line, and all later lines. */
export type Zone = 'opening' | 'title' | 'body';

/** Of the pairs that have some words and also list a slot, how many have those words as its value. */
export interface Agreement {
  seen: number;
  agreed: number;
}

export interface SlotData {
  key: string;
  /** The commonest spelling. */
  name: string;
  pairs: number;
  matched: number;
  status: SlotStatus;
  duplicateOf?: number;
  /** Its tables hold several values often enough that a text which states one may state another. */
  multiValued: boolean;
  /** The share of its tables that hold several values. Format 1 lacks it. */
  listShare?: number;
  /** The share of its values that start with a number. Format 1 lacks it. */
  numberShare?: number;
  /** Pairs that list it, by category. */
  categories: [category: string, pairs: number][];
  /** Pairs that list it beside another slot. */
  beside: [slot: number, pairs: number][];
  /** Slots that the same words often state, as a model's name states its maker. */
  sharesWordsWith: number[];
  /** For its known values inside a longer value of another slot, as a maker's name is in a model's. */
  nested: Agreement;
  /** The share of its stated values that have each shape. */
  shapes: [shape: string, share: number][];
  /** The share of its stated values that first come in each zone of the text. */
  zones: Record<Zone, number>;
  /** Words that its values have in several pairs. */
  valueWords: string[];
  /** Words of its values that texts leave out, or add, with no change of meaning. */
  optionalWords: string[];
  /** Words that make another model of the number before them. */
  variantWords: string[];
  /** Two words that stand in one value, and so do not rule each other out. */
  companions: string[];
  /** By a value's key, the other values that texts use for it. */
  synonyms: [value: string, others: string[]][];
  /** Set if it takes one of a few values, which texts may paraphrase. */
  choice?: EnumData;
}

/** A slot of which nothing has been learned. */
export const BLANK_SLOT: Omit<SlotData, 'key' | 'name'> = {
  pairs: 0,
  matched: 0,
  status: 'too-few',
  multiValued: false,
  categories: [],
  beside: [],
  sharesWordsWith: [],
  nested: { seen: 0, agreed: 0 },
  shapes: [],
  zones: { opening: 1 / 3, title: 1 / 3, body: 1 / 3 },
  valueWords: [],
  optionalWords: [],
  variantWords: [],
  companions: [],
  synonyms: [],
};

export interface EnumData {
  values: string[];
  /** For each value, the first one that means the same. */
  classes: number[];
  /** For each word, its vote for each value. */
  votes: [feature: string, weights: number[]][];
}

/** Words that have stood for a value of a slot. */
export interface PhraseData extends Agreement {
  keys: string[];
  slot: number;
  /** A bit for each fold whose tables have the phrase. Format 1 lacks it. */
  folds?: number;
  /** As the tables spell it, if they do. */
  spelling?: string;
  /** Texts have it about as often when they give the slot's value elsewhere, so it states nothing. */
  isBackground?: boolean;
  /** It is a common word, or a scrap of longer values. */
  onlySupports?: boolean;
}

/** A word that stands in for the value of a slot when the value is not spelled out. */
export interface TriggerData {
  key: string;
  slots: number[];
  /** It is seldom anything else. */
  isSure: boolean;
}

export interface LexiconData {
  pairs: number;
  slots: SlotData[];
  /** Texts that have the word, where several do. */
  frequencies: [key: string, texts: number][];
  phrases: PhraseData[];
  cues: TriggerData[];
}
