import { execFile } from 'node:child_process';
import { cpSync, createWriteStream, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import avro from 'avsc';
import { expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { fromLines, read, saved, scratchFolder, toLines } from '../files/support.js';
import { sampleModelPath } from '../support/sample-model.js';

// Without the settings that `npm test` hands down. With no address for TensorFlow's large download, the optional addon
// fails to install at once, as it does for many users.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name),
);
const env = {
  ...Object.fromEntries(inherited),
  TFJS_NODE_CDN_STORAGE: 'none:',
  npm_config_prefer_offline: 'true',
};
const run = (cwd: string, command: string, ...args: string[]) =>
  promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 });

async function packed(folder: string): Promise<string> {
  const { stdout } = await run('.', 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder);
  return join(folder, stdout.trim().split('\n').at(-1));
}

/** A repository of the sources as they are now, with nothing built. */
async function committed(folder: string): Promise<string> {
  const repository = join(folder, 'repository');
  for (const name of ['package.json', 'package-lock.json', 'tsconfig.json', '.gitignore', 'src', 'schemas']) {
    cpSync(name, join(repository, name), { recursive: true });
  }
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Sources']])
    await run(repository, 'git', ...settings, ...args);
  return `git+${pathToFileURL(repository)}`;
}

const PROGRAM = `
  import { createRequire } from 'node:module';
  import { loadModel, train, type CleanedPair } from 'l2ga-cleaner';
  const model = await loadModel(process.argv[2]);
  const cleaned: CleanedPair[] = model.clean([{ text: 'A lantern, colour: Teal.', mr: { Colour: 'Orange' } }]);
  // @ts-expect-error The types are there, and know the policies.
  const wrong = () => model.clean([], { policy: 'other' });
  const services = Object.keys(createRequire(import.meta.url).cache).filter((path) => /kafkajs|ioredis|bullmq/.test(path));
  console.log(JSON.stringify({ mr: cleaned[0].refinedMr, train: typeof train, services }));`;

/** Each format's library, and that of the config file, is loaded only when it is needed, so each is tried. */
async function checkFormats(project: string) {
  const l2ga = (...args: string[]) => run(project, 'node_modules/.bin/l2ga', ...args);
  const config = saved('l2ga.yaml', 'ignore: [Cable]\ninspect:\n  as-pairs: true\n', project);
  const avroFile = join(project, 'lamps.avro');
  const fields = ['sku', 'title', 'Material'].map((name) => ({ name, type: 'string' }));
  const encoder = new avro.streams.BlockEncoder({ type: 'record', name: 'Lamp', fields }, { codec: 'deflate' });
  await pipeline(encoder.end({ sku: '007', title: 'A lamp', Material: 'oak' }), createWriteStream(avroFile));
  const jsonFile = saved('lamps.json', '[\n{"sku": "007", "title": "A lamp", "Material": "oak"}\n]', project);
  const examples = readdirSync('examples/layouts').map((name) => resolve('examples/layouts', name));
  const files = [...examples, avroFile, jsonFile];

  const pairs = fromLines((await l2ga('inspect', ...files, '--config', config)).stdout);
  const materials = pairs
    .filter(({ id }) => id === '007')
    .map(({ mr }) => mr.find(({ slot }) => /^material$/i.test(slot))?.value);
  expect(materials).toEqual(files.map(() => 'oak'));
  expect(pairs.flatMap(({ mr }) => mr).filter(({ slot }) => slot === 'Cable')).toEqual([]);

  for (const name of ['columns.xlsx', 'columns.parquet', 'google-merchant.xml', 'python-in-cell.csv']) {
    const answer = 'id,slot,verdict,before,after,decision\n007,Material,contradicted,oak,walnut,accept\n';
    const flags = ['--model', await sampleModelPath(), '--reviews', saved('answers.csv', answer, project)];
    await l2ga('clean', resolve('examples/layouts', name), ...flags, '--out', name);
    expect(
      (await read(join(project, name))).pairs[0].mr.map(({ value }) => value),
      name,
    ).toContain('walnut');
  }
}

it.each([
  // npm 12 runs no install scripts unless it is told to.
  ['npm pack, with no install scripts', packed, ['--ignore-scripts']],
  ['a git URL', committed, []],
])(
  'works when installed from %s',
  async (_, specOf, flags) => {
    const folder = scratchFolder();
    const project = join(folder, 'project');
    mkdirSync(project);
    saved('package.json', '{ "type": "module" }', project);
    await run(
      project,
      'npm',
      'install',
      '--omit=dev',
      '--omit=optional',
      '--no-audit',
      '--no-fund',
      ...flags,
      await specOf(folder),
    );

    const model = await sampleModelPath();
    saved('in.jsonl', toLines(sampleCatalogue(20, 5)), project);
    const { stderr } = await run(
      project,
      'node_modules/.bin/l2ga',
      'clean',
      'in.jsonl',
      '--model',
      model,
      '--out',
      'out.jsonl',
    );
    expect(stderr).toContain('Cleaned 20 pairs');
    expect(fromLines(readFileSync(join(project, 'out.jsonl'), 'utf8')).filter(({ noisy }) => noisy)).not.toEqual([]);

    if (specOf === packed) await checkFormats(project);

    saved('program.ts', PROGRAM, project);
    const types = ['--typeRoots', resolve('node_modules/@types'), '--types', 'node', '--skipLibCheck'];
    await run(project, resolve('node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', ...types, 'program.ts');
    const { stdout } = await run(project, process.execPath, 'program.js', model);
    expect(JSON.parse(stdout)).toEqual({ mr: [{ slot: 'Colour', value: 'Teal' }], train: 'function', services: [] });
  },
  900_000,
);
