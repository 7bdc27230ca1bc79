import { readFile } from 'node:fs/promises';
import { METHODS, PRESETS, type TrainSettings } from '../../model/types.js';
import { L2gaError } from '../../util/error.js';
import { languageCodeOf } from '../../text/languages/code.js';
import { asEntries, asList, asText, choice, custom, integer, text, type ValuesOf } from '../setting.js';
import { withoutUnset } from './cleaning.js';
import type { knownSettings } from './known.js';

export const trainingSettings = {
  method: choice('The system to train: ours (the default), one from the paper, or ours without the network', METHODS),
  preset: choice("Sizes and schedule: ours, or the paper's for one of its corpora", PRESETS),
  seed: integer('The same seed gives the same model (default: 1)', { min: 0 }),
  hidden: integer('LSTM units in each direction (default: from the preset)', { min: 1, max: 2048 }),
  epochs: integer("Passes of joint training (default: from the corpus's size)", { min: 1 }),
  maxPairs: integer('Sample a larger corpus down to this many pairs (default: 50000)', { min: 1 }),
  embeddings: text('GloVe or word2vec text vectors to start from', { placeholder: 'FILE' }),
  aliases: custom('Other names of slots', asAliases, { arity: 'many', placeholder: 'ALIAS=SLOT' }),
  synonyms: custom('Groups of values that mean the same', asSynonyms, { arity: 'many', placeholder: 'A=B=C' }),
  language: custom(
    "The texts' language, as a code such as de or a name such as German (default: detected)",
    asLanguage,
    { placeholder: 'CODE' },
  ),
  stopwords: text(
    "Stopwords in place of the language's own: a three-letter language code (deu, fra) or a file of words",
    {
      placeholder: 'CODE|FILE',
    },
  ),
};

export async function trainSettingsOf(
  values: ValuesOf<typeof trainingSettings & typeof knownSettings>,
): Promise<TrainSettings> {
  const { method, preset, seed, hidden, epochs, maxPairs, embeddings, aliases, synonyms, language } = values;
  const stopwords = values.stopwords === undefined ? undefined : await stopwordsOf(values.stopwords);
  return withoutUnset({
    method,
    preset,
    seed,
    hidden,
    epochs,
    maxPairs,
    embeddings,
    aliases,
    synonyms,
    language,
    stopwords,
    known: values.known,
  });
}

function asLanguage(given: unknown): string {
  return languageCodeOf(asText(given));
}

function asAliases(given: unknown): Record<string, string> {
  return Object.fromEntries(asEntries(given).map(([alias, slot]) => [alias, asText(slot)]));
}

function asSynonyms(given: unknown): string[][] {
  const groups: unknown[] = Array.isArray(given) ? given : asList(given);
  return groups.map((group) => {
    const values = (Array.isArray(group) ? group.map(asText) : asText(group).split('=')).map((value) => value.trim());
    if (values.length < 2 || values.includes('')) throw new Error('expected two or more values with = between them');
    return values;
  });
}

async function stopwordsOf(codeOrPath: string): Promise<string[]> {
  const byLanguage: Record<string, unknown> = await import('stopword');
  const known = byLanguage[codeOrPath];
  if (Array.isArray(known)) return known as string[];
  const words = await readFile(codeOrPath, 'utf8').catch((cause: unknown) => {
    const message = `--stopwords: "${codeOrPath}" is neither a language code, such as deu, nor a file that can be read`;
    throw new L2gaError('usage', message, { cause });
  });
  return words.split(/[\s,]+/).filter((word) => word !== '');
}
