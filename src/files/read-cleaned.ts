import { L2gaError, messageOf } from '../util/error.js';
import type { CleanedPair } from '../pair/finding.js';
import { validateCleaned } from '../pair/validate-cleaned.js';
import type { Message } from './input.js';
import { openFile, readFailure } from './open-file.js';

/** The records that `l2ga clean` wrote. Anything else ends the reading, with its file and line. */
export async function* readCleaned(paths: readonly string[]): AsyncGenerator<CleanedPair> {
  for (const path of paths) {
    try {
      const opened = await openFile(path, {});
      if ('table' in opened) throw notCleaned('it is not JSON Lines');
      for await (const messages of opened.messages) yield* messages.map(cleanedOf);
    } catch (error) {
      throw readFailure(path, error);
    }
  }
}

function cleanedOf(message: Message): CleanedPair {
  if ('error' in message) throw new L2gaError('bad-input', `${message.place}: ${message.error}`);
  try {
    return validateCleaned(message.value);
  } catch (error) {
    throw notCleaned(`${message.place}: ${messageOf(error)}`);
  }
}

function notCleaned(problem: string): L2gaError {
  return new L2gaError('bad-input', `${problem}. Expected the output of "l2ga clean FILE --out CLEANED.jsonl"`);
}
