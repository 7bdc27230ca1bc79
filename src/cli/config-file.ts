import { readFile } from 'node:fs/promises';
import { L2gaError, messageOf } from '../util/error.js';
import type { Command } from './command.js';
import { flagOf } from './setting.js';

/** Values by flag name. */
export type Config = Map<string, unknown>;

/**
 * The settings that a YAML or JSON file gives one command: its top-level keys, and over them the section named after
 * the command. A key that no command knows is probably a typo, and is refused.
 */
export async function readConfig(path: string, name: string, commands: Map<string, Command>): Promise<Config> {
  const shared: Config = new Map();
  const own: Config = new Map();
  for (const [key, value] of Object.entries(await parseFile(path))) {
    const inSection = [...commands].filter(([words]) => words.split(' ')[0] === key).map(([, command]) => command);
    if (inSection.length > 0 && isMapping(value)) {
      for (const [inner, innerValue] of Object.entries(value)) {
        await checkKnown(inner, inSection, `${path}, section ${key}`);
        if (name.split(' ')[0] === key) own.set(flagOf(inner), innerValue);
      }
    } else {
      await checkKnown(key, [...commands.values()], path);
      shared.set(flagOf(key), value);
    }
  }
  return new Map([...shared, ...own]);
}

async function parseFile(path: string): Promise<Record<string, unknown>> {
  const { parse, YAMLParseError } = await import('yaml');
  let source = '';
  let content: unknown;
  try {
    source = await readFile(path, 'utf8');
    // The pretty errors quote the line, which may hold a password.
    content = parse(source, { prettyErrors: false, logLevel: 'error' }) ?? {};
  } catch (error) {
    const line = error instanceof YAMLParseError ? `, line ${source.slice(0, error.pos[0]).split('\n').length}` : '';
    throw new L2gaError('usage', `Cannot read the config file ${path}${line}: ${messageOf(error)}`);
  }
  if (!isMapping(content)) throw new L2gaError('usage', `${path}: expected settings, one "key: value" a line`);
  return content;
}

async function checkKnown(key: string, commands: Command[], place: string): Promise<void> {
  const known = commands.flatMap(({ settings }) => Object.keys(settings).map(flagOf));
  if (known.includes(flagOf(key))) return;
  const { nearestHint } = await import('../files/nearest.js');
  throw new L2gaError('usage', `${place}: there is no setting "${key}".${nearestHint(key, known)}`);
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
