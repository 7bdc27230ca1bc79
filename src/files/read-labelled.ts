import { L2gaError, messageOf } from '../util/error.js';
import { NOISE_VERDICTS } from '../pair/finding.js';
import type { LabelledPair, Truth } from '../pair/labelled.js';
import { isObject, validatePair } from '../pair/validate.js';
import type { Message } from './input.js';
import { openFile, readFailure } from './open-file.js';

const TRUE_VERDICTS: unknown[] = ['supported', ...NOISE_VERDICTS, 'absent'];

/** A labelled sample. A score on part of it would mislead, so a bad record ends the reading, with its file and line. */
export async function readLabelled(path: string): Promise<LabelledPair[]> {
  const labelled: LabelledPair[] = [];
  try {
    const opened = await openFile(path, {});
    if ('table' in opened) throw new L2gaError('bad-input', 'a labelled sample is JSON Lines, not a table');
    for await (const messages of opened.messages) for (const message of messages) labelled.push(labelledOf(message));
  } catch (error) {
    throw readFailure(path, error);
  }
  return labelled;
}

function labelledOf(message: Message): LabelledPair {
  const refusal = (problem: string): L2gaError => new L2gaError('bad-input', `${message.place}: ${problem}`);
  if ('error' in message) throw refusal(message.error);
  const truth = isObject(message.value) ? message.value.truth : undefined;
  if (!Array.isArray(truth) || !truth.every(isTruth)) {
    throw refusal(`"truth" must be a list of {slot, verdict}, with the verdicts ${TRUE_VERDICTS.join(', ')}`);
  }
  try {
    return { ...validatePair(message.value), truth };
  } catch (error) {
    throw refusal(messageOf(error));
  }
}

function isTruth(truth: unknown): truth is Truth {
  if (!isObject(truth) || typeof truth.slot !== 'string' || !TRUE_VERDICTS.includes(truth.verdict)) return false;
  const isListOf = (list: unknown, isItem: (item: unknown) => boolean): boolean =>
    list === undefined || (Array.isArray(list) && list.every(isItem));
  return isListOf(truth.accept, (value) => typeof value === 'string') && isListOf(truth.spans, Array.isArray);
}
