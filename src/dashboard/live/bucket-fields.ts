import { randomUUID } from 'node:crypto';
import type { NoiseVerdict } from '../../pair/finding.js';
import { emptyCell, MEASURES, type Bucket } from '../counts/cells.js';
import type { Changes } from '../counts/bucket-counts.js';
import type { Write } from './count-state.js';

export type Contents = Omit<Bucket, 'start'>;
type CellLabels = [source: string, category: string, model: string, slot: string | null];
type CorrectionLabels = [string, string, string, string, verdict: NoiseVerdict, from: string | null, to: string | null];

/** The one field that holds no counts. Every write changes it. */
export const REVISION = 'revision';

/** A bucket is a Redis hash: each field's name is a JSON list of labels, and its value a list of counts. */
export function bucketWrites(key: string, changes: Changes): Write[] {
  const writes = [...changes].map(([field, row]): Write => {
    if (row === null) return ['HDEL', key, field];
    return ['HSET', key, field, 'count' in row ? row.count : MEASURES.map((measure) => row[measure]).join()];
  });
  return [...writes, ['HSET', key, REVISION, randomUUID()]];
}

/** `fields` has each name, and then its value. */
export function decodeBucket(fields: string[]): Contents {
  const contents: Contents = { cells: [], corrections: [] };
  for (let at = 0; at < fields.length; at += 2) {
    const [key, value] = [fields[at], fields[at + 1]];
    if (key === REVISION) continue;
    const labels = JSON.parse(key) as CellLabels | CorrectionLabels;
    if (labels.length === 4) {
      const [source, category, model, slot] = labels;
      const cell = emptyCell({ source, category, model }, slot);
      value.split(',').forEach((count, index) => (cell[MEASURES[index]] = Number(count)));
      contents.cells.push(cell);
    } else {
      const [source, category, model, slot, verdict, from, to] = labels;
      contents.corrections.push({ source, category, model, slot, verdict, from, to, count: Number(value) });
    }
  }
  return contents;
}
