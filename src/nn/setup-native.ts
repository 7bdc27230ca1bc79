import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { L2gaError } from '../util/error.js';
import { nativeFolder, TFJS_NODE } from './native-addon.js';

// Later builds need a newer libstdc++ than Debian 12 has.
const LIBTENSORFLOW = 'libtensorflow=2.15.0=cpu*';

function run(command: string, args: string[], cwd: string): void {
  const { error, status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (error) {
    const needs = 'The build needs npm, micromamba (https://mamba.readthedocs.io), Python, make and a C++ compiler';
    throw new L2gaError('setup-failed', `Could not run ${command}: ${error.message}. ${needs}.`, { cause: error });
  }
  if (status !== 0) {
    throw new L2gaError('setup-failed', `${command} failed in ${cwd}:\n${(stdout + stderr).slice(-2000)}`);
  }
}

/** Builds tfjs-node's addon against conda-forge's libtensorflow, for machines where its own download fails. */
export function buildAddon(say: (step: string) => void): void {
  const folder = nativeFolder();
  const library = join(folder, 'libtensorflow');
  const addonPackage = join(folder, 'node_modules', TFJS_NODE.name);
  mkdirSync(folder, { recursive: true });

  say('Fetching libtensorflow from conda-forge');
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', library, '-c', 'conda-forge', LIBTENSORFLOW], folder);

  say(`Fetching ${TFJS_NODE.name}`);
  run('npm', ['install', '--ignore-scripts', '--prefix', folder, `${TFJS_NODE.name}@${TFJS_NODE.version}`], folder);
  rmSync(join(addonPackage, 'deps'), { recursive: true, force: true });
  mkdirSync(join(addonPackage, 'deps'));
  for (const part of ['lib', 'include']) symlinkSync(join(library, part), join(addonPackage, 'deps', part));

  say('Building the addon');
  // With Node's own headers at hand, node-gyp downloads none.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include', 'node', 'node_api.h')) ? [`--nodedir=${prefix}`] : [];
  const build = ['node-pre-gyp', 'install', '--build-from-source', ...headers];
  run('npm', ['exec', '--no', '--prefix', folder, '--', ...build], addonPackage);
}
