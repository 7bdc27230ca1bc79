import { gzipSync } from 'node:zlib';
import { writeOutput } from '../files/output.js';
import type { CleanedPair } from '../pair/finding.js';
import { Sample, type SampleEntry } from './counts/sample.js';
import { BucketCounts } from './counts/bucket-counts.js';
import { buildPage } from './page.js';
import type { Timeline } from './views/overview.js';

/** What a report's page holds, as gzipped JSON in base64: small, and with no character that HTML could mistake. */
export interface ReportData {
  title: string;
  timeline: Timeline;
  entries: SampleEntry[];
  pairs: Record<string, CleanedPair>;
}

export interface ReportOptions {
  /** The HTML file to write; by default, stdout. */
  out?: string;
  title: string;
}

type CleanedPairs = AsyncIterable<CleanedPair> | Iterable<CleanedPair>;

const FIRST_STEP = 50;
const MOST_BUCKETS = 40;
const SAMPLE_BYTES = 16e6;

/** Reads the pairs once, in bounded memory. A file has no clock, so its buckets are runs of pairs. */
export async function summarise(cleaned: CleanedPairs, title: string): Promise<ReportData & { count: number }> {
  const sampled = new Map<string, string>();
  const sample = new Sample({ bytes: SAMPLE_BYTES, replaceAfter: Infinity }, (id) => sampled.delete(id));
  let tallies: BucketCounts[] = [];
  let step = FIRST_STEP;
  let count = 0;

  for await (const pair of cleaned) {
    if (count === step * MOST_BUCKETS) {
      tallies = tallies.flatMap((tally, index, all) => (index % 2 === 0 ? [tally.merge(all[index + 1])] : []));
      step *= 2;
    }
    (tallies[Math.floor(count / step)] ??= new BucketCounts()).add(pair);
    const taken = sample.offer(pair, String(count), count);
    if (taken) sampled.set(taken.entry.id, taken.json);
    count++;
  }

  const buckets = tallies.map(({ cells, corrections }, index) => ({ start: index * step, cells, corrections }));
  const pairs = Object.fromEntries([...sampled].map(([id, json]) => [id, JSON.parse(json) as CleanedPair]));
  return { title, timeline: { axis: 'position', step, buckets }, entries: sample.entries, pairs, count };
}

/** Writes one self-contained HTML page of what was found. */
export async function writeReport(cleaned: CleanedPairs, { out, title }: ReportOptions): Promise<{ pairs: number }> {
  const { count, ...data } = await summarise(cleaned, title);
  const { html } = await buildPage({ report: gzipSync(JSON.stringify(data)).toString('base64') });
  await writeOutput(out, [html]);
  return { pairs: count };
}
