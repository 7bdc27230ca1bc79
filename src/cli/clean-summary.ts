import type { CleanSummary } from '../files/clean-entries.js';
import { VERDICTS } from '../pair/finding.js';
import type { SlotCounts } from '../pool/finding-counts.js';
import { countOf, tableOf } from './terminal.js';

const SLOTS_SHOWN = 25;
const COLUMNS = [...VERDICTS, 'applied'] as const;

type Slots = [slot: string, counts: SlotCounts][];

/** What `l2ga clean` prints at its end: the findings of each slot, then the totals that the report shows too. */
export function cleanSummaryOf({ counts, guarded }: CleanSummary): string {
  const slots = [...counts.slots].sort(([, a], [, b]) => b.contradicted + b.missing - a.contradicted - a.missing);
  const row = (name: string, some: Slots): (string | number)[] => [name, ...COLUMNS.map((key) => sumOf(some, key))];
  const others = slots.slice(SLOTS_SHOWN);
  const rows = [
    ...slots.slice(0, SLOTS_SHOWN).map((each) => row(each[0], [each])),
    ...(others.length > 0 ? [row(`(${others.length} more)`, others)] : []),
    row('(all)', slots),
  ];
  const [applied, open, declined] = [sumOf(slots, 'applied'), sumOf(slots, 'open'), sumOf(slots, 'declined')];
  const said = (count: number, what: string): string => `${count.toLocaleString('en')} ${what}`;
  const statuses = [said(applied, 'applied'), said(open, 'left for review')];
  if (declined > 0) statuses.push(said(declined, 'declined'));
  const lines = [
    slots.length > 0 && tableOf(['slot', ...COLUMNS], rows),
    `Cleaned ${countOf(counts.pairs, 'pair')}: ${said(counts.noisy, 'noisy')}, ${said(counts.changed, 'changed')}.`,
    `Found ${countOf(applied + open + declined, 'change')}: ${statuses.join(', ')}.`,
    guarded > 0 &&
      `${countOf(guarded, 'cell')} that a spreadsheet would run as a formula gained an apostrophe. For an importer, give --verbatim.`,
  ];
  return lines.filter(Boolean).join('\n');
}

function sumOf(slots: Slots, key: keyof SlotCounts): number {
  return slots.reduce((total, [, counts]) => total + counts[key], 0);
}
