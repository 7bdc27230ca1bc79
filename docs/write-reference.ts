// `npm run docs:reference` writes reference.md from the commands' own declarations. With `-- --check`, it only fails if the page is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { runnable, type Command } from '../src/cli/command.js';
import { COMMANDS } from '../src/cli/commands/index.js';
import { helpOf } from '../src/cli/program.js';
import { flagOf, type Setting } from '../src/cli/setting.js';

const commands = runnable(COMMANDS);
const escaped = (text: string): string => text.replace(/[|*_<[\\]/g, '\\$&');
const code = (text: string): string => `\`${text.replaceAll('|', '\\|')}\``;
const linkTo = (name: string): string => `[${code(name)}](#l2ga-${name.replace(' ', '-')})`;
const usersOf = (setting: Setting): string[] =>
  [...commands].filter(([, { settings }]) => Object.values(settings).includes(setting)).map(([name]) => name);

function tableOf(settings: [string, Setting][]): string {
  const rows = settings.map(([key, setting]) => {
    const flag = `--${flagOf(key)} ${setting.placeholder}`.trim();
    return `| ${code(flag)} | ${escaped(helpOf(setting))}${setting.secret ? '. Never logged' : ''} |`;
  });
  return rows.length > 0 ? ['| Flag | Meaning |', '|---|---|', ...rows].join('\n') : '';
}

// A setting that several commands share is described once, with the others that the same commands share.
const shared = new Map<string, Map<string, Setting>>();
for (const [key, setting] of [...commands.values()].flatMap(({ settings }) => Object.entries(settings))) {
  const users = usersOf(setting);
  const names = users.map(linkTo).join(', ');
  if (users.length > 1) shared.set(names, (shared.get(names) ?? new Map<string, Setting>()).set(key, setting));
}

function sectionOf([name, { summary, arguments: positional = {}, settings, examples }]: [string, Command]): string {
  const entries = Object.entries(settings);
  const others = entries.filter(([, setting]) => usersOf(setting).length > 1).map(([key]) => code(`--${flagOf(key)}`));
  return [
    `### l2ga ${name}`,
    `${escaped(summary)}.`,
    Object.entries(positional)
      .map(([argument, meaning]) => `- ${code(argument)}: ${escaped(meaning)}`)
      .join('\n'),
    tableOf(entries.filter(([, setting]) => usersOf(setting).length === 1)),
    others.length > 0 ? `[Shared settings](#shared-settings): ${others.join(', ')}.` : '',
    examples ? ['```sh', ...examples, '```'].join('\n') : '',
  ].join('\n\n');
}

const page = [
  '# Command reference',
  'Made from the declarations in `src/cli/` by `npm run docs:reference`. Every flag is also a variable and a config-file key: see [Settings](settings.md).',
  [
    '| Command | Job |',
    '|---|---|',
    ...[...commands].map(([name, { summary }]) => `| ${linkTo(name)} | ${escaped(summary)} |`),
  ].join('\n'),
  '## Commands',
  ...[...commands].map(sectionOf),
  '## Shared settings',
  ...[...shared].map(([names, settings]) => `For ${names}:\n\n${tableOf([...settings])}`),
].join('\n\n');

const path = new URL('reference.md', import.meta.url);
const formatted = await format(page, { ...(await resolveConfig(path)), parser: 'markdown' });
if (!process.argv.includes('--check')) writeFileSync(path, formatted);
else if (readFileSync(path, 'utf8') !== formatted) {
  console.error('docs/reference.md is stale: run "npm run docs:reference" and commit the result');
  process.exitCode = 1;
}
