import { setFlagsFromString } from 'node:v8';
import type { ReadListeners, ReadOptions } from '../files/input.js';
import { readPairs } from '../files/read-pairs.js';
import { train } from '../model/train.js';
import type { Model, ModelInfo, SlotReport, TrainSettings } from '../model/types.js';
import { loadBackend } from '../nn/backend.js';
import { languageName } from '../text/languages/code.js';
import { LANGUAGES } from '../text/languages/index.js';
import { NO_PRETENURING } from '../util/subprocess.js';
import { startProgress } from './progress.js';
import { countOf, say, tableOf } from './terminal.js';

export async function trainOnFiles(
  paths: readonly string[],
  reading: ReadOptions & ReadListeners,
  settings: TrainSettings,
): Promise<Model> {
  setFlagsFromString(NO_PRETENURING);
  const { notice } = await loadBackend();
  if (notice) say(notice);
  const progress = startProgress('Training');
  try {
    return await train(readPairs(paths, reading), {
      ...settings,
      onProgress: ({ stage, done }) => progress.update(stage, done),
    });
  } finally {
    progress.stop();
  }
}

/** With fewer pairs, most values and wordings are seen once or never. */
const FEW_PAIRS = 200;

export function trainingSummary({ version, pairs, slots, selfCheck, settings }: ModelInfo): string {
  const { language = 'en' } = settings;
  const lines = [
    `Model ${version} learned ${countOf(slots.length, 'slot')} from ${countOf(pairs, 'pair')}, in ${languageName(language)}.`,
    !LANGUAGES.has(language) &&
      'l2ga has no stems, stopwords or negation for that language, so words must match as they are spelled. If it is the wrong one, give --language.',
    pairs < FEW_PAIRS &&
      `That is too few to learn much from: l2ga will find the values that texts spell out, but will miss paraphrases, propose few changes, and may drop items that are put in other words. Train on ${FEW_PAIRS} pairs or more.`,
    selfCheck.faults > 0 &&
      `Self-check: F1 ${selfCheck.f1.toFixed(1)} at mending ${countOf(selfCheck.faults, 'planted fault')}. That shows whether training worked, not how many real changes are right: an audit in \`l2ga review\` measures that.`,
  ];
  return lines.filter(Boolean).join('\n');
}

export function slotReport({ slots }: ModelInfo): string {
  const rows = slots.map((slot) => [slot.slot, slot.pairs, slot.matched, statusOf(slot)]);
  return tableOf(['slot', 'in tables', 'stated by the text', 'status'], rows);
}

function statusOf({ status, duplicateOf, multiValued }: SlotReport): string {
  const words = {
    learned: multiValued ? 'learned, several values' : 'learned',
    'too-few': 'too few for the network',
    'never-stated': 'texts seldom spell it',
    duplicate: `duplicates ${duplicateOf}`,
  };
  return words[status];
}
