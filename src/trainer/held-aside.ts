import { createHash } from 'node:crypto';
import { identityOf, type Pair } from '../pair/pair.js';

/** The prefix makes this independent of the sample's own hash of an identity. */
function drawOf(pair: Pick<Pair, 'source' | 'id'>): number {
  return createHash('sha256')
    .update(`gate ${identityOf(pair)}`)
    .digest()
    .readUInt32BE();
}

/** Whether a pair is kept for the gate. This can never change: a stored model must not have seen the gate's pairs. */
export function isHeldAside(pair: Pick<Pair, 'source' | 'id'>): boolean {
  return drawOf(pair) % 10 === 0;
}

/** Whether a pair's answers are kept for the gate. Answers are scarce, so this is 1 in 5: every held-aside pair, and as many more. */
export function areAnswersHeldAside(pair: Pick<Pair, 'source' | 'id'>): boolean {
  return drawOf(pair) % 5 === 0;
}
