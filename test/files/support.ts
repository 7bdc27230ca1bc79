import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withFindings } from '../../src/clean/refine.js';
import { readEntries, readPairs, type ReadOptions, type Rejection } from '../../src/files/read-pairs.js';
import type { WriteOptions } from '../../src/files/format-writer.js';
import { formatNamed, WriteBack } from '../../src/files/write-back.js';
import type { CleanedPair, Finding } from '../../src/pair/finding.js';
import type { Pair } from '../../src/pair/pair.js';
import { scratchFolder } from '../worker/set-up.js';

export { l2ga, scratchFolder } from '../worker/set-up.js';

export function saved(name: string, content: string | Uint8Array, folder = scratchFolder()): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const toLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const fromLines = (lines: string) => lines.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));

/** Each is a slot, and its new value or null to drop it. */
export type Changes = [string, string | null, Partial<Finding>?][];

/** A pair as a model would give it back. */
export function cleanedWith(pair: Pair, changes: Changes = []): CleanedPair {
  const findings = changes.map(([slot, textValue, overrides]): Finding => {
    const item = pair.mr.findIndex((each) => each.slot === slot);
    const verdict = item < 0 ? 'missing' : textValue === null ? 'unmentioned' : 'contradicted';
    const tableValue = pair.mr[item]?.value ?? null;
    return {
      slot,
      item: item < 0 ? null : item,
      verdict,
      tableValue,
      textValue,
      confidence: 0.99,
      applied: true,
      evidence: [],
      ...overrides,
    };
  });
  const rest = {
    refinedMr: [],
    noisy: false,
    changed: false,
    policy: 'text' as const,
    modelVersion: 'm1',
    schemaVersion: 1,
  };
  return withFindings({ ...pair, findings, ...rest }, findings);
}

export async function read(paths: string | string[], options: ReadOptions = {}) {
  const [pairs, rejections, notices] = [[] as Pair[], [] as Rejection[], [] as string[]];
  const listeners = {
    onReject: (each: Rejection) => rejections.push(each),
    onNotice: (line: string) => notices.push(line),
  };
  for await (const pair of readPairs([paths].flat(), { ...options, ...listeners })) pairs.push(pair);
  return { pairs, rejections, notices };
}

/** Files written back with the changes that a model might have asked for. `leftAlone` has `slot: reason`. */
export async function writtenBack(
  paths: string | string[],
  changesOf: (pair: Pair) => Changes,
  { out = 'out', verbatim, ...options }: ReadOptions & WriteOptions = {},
) {
  const path = join(scratchFolder(), out);
  const copy = await WriteBack.open({ out: path, verbatim });
  const leftAlone: string[] = [];
  try {
    const reading = { ...options, isForWriteBack: formatNamed(out) !== 'csv', onReject: () => {} };
    for await (const entries of readEntries([paths].flat(), reading)) {
      for (const entry of entries) {
        const left = await copy.write(entry, entry.pair && cleanedWith(entry.pair, changesOf(entry.pair)));
        leftAlone.push(...left.map(({ finding, reason }) => `${finding.slot}: ${reason}`));
      }
    }
    await copy.finish();
  } finally {
    await copy.close();
  }
  const bytes = readFileSync(path);
  return { path, bytes, text: bytes.toString(), leftAlone, guarded: copy.guarded };
}

export const itemsOf = ({ mr }: Pair) => mr.map(({ slot, value }) => `${slot}=${value}`).join('; ');
