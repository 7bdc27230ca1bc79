import { formatBracketed } from '../mapping/notation/mr-string.js';
import type { Item } from '../pair/pair.js';
import { csvRow } from '../files/csv.js';
import type { Example } from './examples.js';
import type { CorpusFormat } from './options.js';

/** Brackets would end a value, and T5's vocabulary lacks the others. So is an ampersand that would read as an entity. */
const UNSAFE = /[[\]{}<\\^~`]|&(?=#?\w+;)/g;

/** `name[Blue Spice], size[&#60;5 kg]`. */
export function linearise(mr: readonly Item[]): string {
  return formatBracketed(mr, UNSAFE);
}

/** One of a split's files. */
export interface CorpusFile {
  extension: string;
  header?: string;
  /** `group` is one example, or all those of one MR. */
  linesOf: (group: Example[]) => string[];
}

export function filesOf(format: CorpusFormat, isGrouped: boolean): CorpusFile[] {
  if (format === 'jsonl') return [{ extension: 'jsonl', linesOf: (group) => [jsonOf(group, isGrouped)] }];
  if (format === 'e2e-csv') {
    const linesOf = (group: Example[]): string[] => group.map(({ text }) => csvRow([linearise(group[0].mr), text]));
    return [{ extension: 'csv', header: 'mr,ref', linesOf }];
  }
  const sources: CorpusFile = { extension: 'src', linesOf: ([{ mr }]) => [linearise(mr)] };
  const targets: CorpusFile = { extension: 'tgt', linesOf: ([{ text }]) => [text] };
  // An empty line ends each MR's references, as the E2E challenge's scorer expects.
  const references: CorpusFile = { extension: 'refs', linesOf: (group) => [...group.map(({ text }) => text), ''] };
  return isGrouped ? [sources, targets, references] : [sources, targets];
}

/** Every field is on every line and never null, since `datasets` takes its column types from the first lines. */
function jsonOf(group: Example[], isGrouped: boolean): string {
  const [{ id, source, category, mr, text }] = group;
  const changed = group.some((example) => example.changed);
  const references = isGrouped ? group.map((example) => example.text) : undefined;
  return JSON.stringify({ id, source, category, mr: linearise(mr), text, changed, references });
}
