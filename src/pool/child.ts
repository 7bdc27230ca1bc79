// The program that a cleaning process runs: it loads one model, then answers one request at a time.
import { loadModel } from '../model/load.js';
import { loadBackend } from '../nn/backend.js';
import { L2gaError, messageOf } from '../util/error.js';
import type { CleanedPair } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';
import type { Replies, Reply, Request } from './protocol.js';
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
    tally: countFindings(cleaned),
  };
}

function send(reply: Reply): void {
  process.send?.(reply, (error: Error | null) => error && process.exit());
}

process.on('message', (request: Request) => {
  answer(request).then(
    (body) => send({ body }),
    (error: unknown) => send({ error: messageOf(error), code: error instanceof L2gaError ? error.code : 'cleaning' }),
  );
});

// The channel closes however the parent ends, even by SIGKILL.
process.on('disconnect', () => process.exit());

// Ctrl-C and service managers signal the whole group, and the parent needs its children to finish its batch.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
