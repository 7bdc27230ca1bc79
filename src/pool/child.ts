// The program that a cleaning process runs: it loads one model, then answers one request at a time.
import { loadModel } from '../model/load.js';
import { loadBackend } from '../nn/backend.js';
import { answerParent } from '../util/subprocess.js';
import type { CleanedPair } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';
import type { Replies, Request } from './protocol.js';
import { countFindings } from './finding-counts.js';

let clean: (pairs: Pair[]) => CleanedPair[];

async function answer({ kind, body }: Request): Promise<Replies[keyof Replies]> {
  if (kind === 'load') {
    const model = await loadModel(body.model);
    clean = (pairs) => model.clean(pairs, body.options);
    const { name, notice } = await loadBackend();
    return { info: model.info, backend: { name, notice } };
  }
  const cleaned = clean(JSON.parse(body) as Pair[]);
  if (kind === 'objects') return JSON.stringify(cleaned);
  return {
    bytes: Buffer.from(cleaned.map((pair) => `${JSON.stringify(pair)}\n`).join('')),
    counts: countFindings(cleaned),
  };
}

answerParent('cleaning', answer);
