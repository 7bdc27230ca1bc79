import { chinese } from './chinese.js';
import { english } from './english.js';
import { french } from './french.js';
import { german } from './german.js';
import { indonesian } from './indonesian.js';
import { italian } from './italian.js';
import { japanese } from './japanese.js';
import { portuguese } from './portuguese.js';
import { russian } from './russian.js';
import { spanish } from './spanish.js';
import type { Language } from './language.js';
import { neutral } from './neutral.js';

/** By ISO 639-1 code. */
export const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  Object.entries({
    en: english,
    de: german,
    es: spanish,
    pt: portuguese,
    fr: french,
    it: italian,
    ru: russian,
    id: indonesian,
    zh: chinese,
    ja: japanese,
  }),
);

export const languageOf = (code: string): Language => LANGUAGES.get(code) ?? neutral;
