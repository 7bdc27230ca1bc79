import { messageOf } from '../../util/error.js';

/** One line of `l2ga doctor`. Only `fail` makes it exit with an error. */
export interface Diagnosis {
  status: 'ok' | 'warn' | 'fail' | 'skip';
  subject: string;
  detail: string;
}

export type Diagnoses = AsyncGenerator<Diagnosis>;

/** Whatever the checks throw becomes their last line, so that the other subjects are still checked. */
export async function* caught(subject: string, checks: Diagnoses): Diagnoses {
  try {
    yield* checks;
  } catch (error) {
    yield { status: 'fail', subject, detail: messageOf(error) };
  }
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
