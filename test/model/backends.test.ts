import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { scoreLabelled } from '../../src/evaluate/score.js';
import { BACKENDS, HAS_NATIVE } from '../nn/support.js';
import { sampleModelPath } from '../support/sample-model.js';

const folder = mkdtempSync(join(tmpdir(), 'l2ga-'));
const products = sampleCatalogue(250, 3);
const input = join(folder, 'products.jsonl');
writeFileSync(input, products.map((pair) => `${JSON.stringify(pair)}\n`).join(''));

function l2ga(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/cli/main.js', ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  expect(status, stderr).toBe(0);
  return stdout;
}

const clean = (...args) =>
  l2ga('clean', input, ...args)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it.runIf(HAS_NATIVE)('one model file gives the same findings on both backends', async () => {
  const model = await sampleModelPath();
  const [native, wasm] = ['native', 'wasm'].map((backend) =>
    clean('--model', model, '--backend', backend).flatMap(({ findings }) => findings),
  );
  expect(wasm).toEqual(native.map((finding) => ({ ...finding, confidence: expect.closeTo(finding.confidence, 4) })));
});

it.each(BACKENDS)('%s trains a good model', (backend) => {
  expect(
    scoreLabelled(products, clean('--backend', backend, '--hidden', '16', '--epochs', '4')).noiseF1,
  ).toBeGreaterThan(90);
});

it('`l2ga evaluate` scores the model beside string matching', async () => {
  const args = ['evaluate', input, '--model', await sampleModelPath()];
  const { model, stringMatching } = JSON.parse(l2ga(...args, '--json'));
  expect(model.alignment.noisy.recall).toBeGreaterThan(stringMatching.alignment.noisy.recall + 15);
  expect(stringMatching.verdicts.missing).toMatchObject({ f1: 0, n: model.verdicts.missing.n });
  expect(l2ga(...args)).toMatch(/250 pairs: noise F1 [\d.]+[\s\S]*contradicted[\s\S]*Capacity[\s\S]*noisy pairs/);
});

it.runIf(HAS_NATIVE)('signals during native products leave the heap whole', async () => {
  const program = `
    const { openBackend } = await import('./dist/nn/backend.js');
    const { Matrix } = await import('./dist/nn/matrix.js');
    const { kernels } = await openBackend('native');
    process.on('SIGUSR2', () => {});
    console.log('ready');
    for (let round = 0; round < 1500; round++) {
      kernels.matMul(new Matrix(700, 112), new Matrix(112, 192));
      kernels.matMul(new Matrix(700, 112), new Matrix(700, 192), true);
      // The gradient of the emissions, in a catalogue of many slots.
      if (round % 10 === 0) kernels.matMul(new Matrix(512, 4001), new Matrix(112, 4001), false, true);
    }
    console.log('done');
    setInterval(() => {}, 1000);`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', program], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const said = createInterface(child.stdout)[Symbol.asyncIterator]();
  await said.next();
  const storm = setInterval(() => child.kill('SIGUSR2'), 1);
  const { value } = await said.next();
  clearInterval(storm);
  child.kill();
  expect(value).toBe('done');
});
