import { createHash } from 'node:crypto';
import { identityOf, type Pair } from '../pair/pair.js';
import { decodeModel, encodeModel, type Teaching } from './file.js';

export function markOf(pair: Pick<Pair, 'source' | 'id'>): string {
  return createHash('sha256').update(identityOf(pair)).digest().toString('base64url', 0, 9);
}

export function teachingIn(modelFile: Uint8Array): Teaching | undefined {
  return decodeModel(modelFile).contents.teaching;
}

/** The same model file with this teaching, and so with another version. */
export function withTeaching(modelFile: Uint8Array, teaching: Teaching): Buffer {
  const { contents, weights } = decodeModel(modelFile);
  return encodeModel({ ...contents, teaching }, weights);
}
