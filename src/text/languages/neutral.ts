import { HEDGE_KINDS, type Language } from './language.js';

/** For a language that has no entry: words match as they are spelled, and only digits and unit symbols are read. */
export const neutral: Language = {
  stopwords: [],
  stem: (word) => word,
  inflectsValues: false,
  decimalComma: false,
  numbers: '',
  units: {},
  yes: 'yes',
  no: 'no',
  hedges: Object.fromEntries(HEDGE_KINDS.map((kind) => [kind, { before: '' }])) as Language['hedges'],
  negationEnds: '',
  alternatives: '',
  negatingSuffixes: '',
};
