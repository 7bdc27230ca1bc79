// `l2ga review --ask` against a real llama.cpp server. It checks the protocol: the model is far too small to be right.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { CACHE, program } from '../support/install.js';
import { sampleModelPath } from '../support/sample-model.js';
import { dataFolder, freePort, startServer } from '../support/server.js';

const REPO = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const KEY = 'a-key-for-this-run';
const run = promisify(execFile);

async function weights(): Promise<string> {
  const path = join(CACHE, 'smollm2-135m.gguf');
  if (existsSync(path)) return path;
  console.error(`Fetching ${REPO}...`);
  const python = join(CACHE, 'gguf-python');
  await run('python3', ['-m', 'venv', python]);
  await run(join(python, 'bin/pip'), ['install', '-q', 'gguf', 'huggingface_hub', 'safetensors', 'ml_dtypes']);
  await run(join(python, 'bin/python'), ['test/llama/to_gguf.py', REPO, `${path}.partial`]);
  renameSync(`${path}.partial`, path);
  return path;
}

const [folder, port] = [await dataFolder('llama'), await freePort()];
const server = await startServer(
  await program('llama-server', { debian: 'llama.cpp', conda: 'llama.cpp=*=cpu*' }),
  ['--model', await weights(), '--host', '127.0.0.1', '--port', String(port), '--api-key', KEY, '--threads', '1'],
  folder,
  /server is listening/,
);
try {
  const input = join(folder, 'pairs.jsonl');
  writeFileSync(
    input,
    sampleCatalogue(60, 4)
      .map((pair) => `${JSON.stringify(pair)}\n`)
      .join(''),
  );
  const review = ['dist/cli/main.js', 'review', input, '--model', await sampleModelPath()];
  const flags = [
    '--ask',
    `http://127.0.0.1:${port}/v1`,
    '--ask-model',
    'smol',
    '--budget',
    '4',
    '--ask-timeout',
    '10m',
  ];
  const ask = (key: string) =>
    run(process.execPath, [...review, ...flags], { env: { ...process.env, L2GA_ASK_KEY: key } });
  const entries = () =>
    readFileSync(`${input}.reviews.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  await assert.rejects(ask('wrong'), /401.*L2GA_ASK_KEY/);
  const refused = entries().length;
  for (const round of [1, 2]) {
    const { stderr } = await ask(KEY);
    console.log(`Run ${round}: ${/Asked .*/.exec(stderr)?.[0]}`);
    assert.match(stderr, /Asked 4 questions, in [1-9][\d,]+ tokens/);
    assert.doesNotMatch(stderr, /got no answer/);
  }
  const answers = entries().slice(refused);
  assert.equal(new Set(answers.map(({ id, slot, after }) => [id, slot, after].join())).size, 8);
  assert.ok(answers.every(({ languageModel }) => languageModel === 'smol'));
  console.log('A wrong key was refused, and eight different questions each got a well-formed reply.');
} finally {
  await server.stop();
}
