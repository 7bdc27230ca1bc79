// Replays a real crawl through the dashboard's counts, and measures its incidents: the false alarms of quiet days, and
// how soon a planted break is found. Every pair is cleaned by a real model. Only the clock is simulated.
// usage: npm run bench:incidents -- CORPUS.jsonl [--model FILE] [--days 3] [--slots 10] [--seed 1]
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Incident } from '../../src/dashboard/incidents/incident.js';
import { storiesOf } from '../../src/dashboard/incidents/stories.js';
import { loadModel, train } from '../../src/library.js';
import type { CleanedPair } from '../../src/pair/finding.js';
import type { Pair } from '../../src/pair/pair.js';
import { seededRandom } from '../../src/util/random.js';
import { markdownTable } from '../table.js';
import { breaksOf, ORDERS, type Break } from './crawls.js';
import { LOOK_DELAY, Replay } from './replay.js';

/** One pair a second. */
const PAIRS_A_TICK = 10;
const [HOUR, DAY] = [3600_000, 86_400_000];
/** A break that has not been found after this long is missed. One that is found is mended at once. */
const BROKEN_FOR = HOUR / 2;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string' },
    days: { type: 'string', default: '3' },
    slots: { type: 'string', default: '10' },
    seed: { type: 'string', default: '1' },
  },
});
if (positionals.length !== 1) throw new Error('Name a corpus: a JSON Lines file of pairs, in the order of its crawl');
const lines = readFileSync(positionals[0], 'utf8').trim().split('\n');
const corpus = lines.map((line): Pair => ({ ...JSON.parse(line), source: 'shop', category: undefined }));
const model = await (flags.model ? loadModel(flags.model) : train(corpus));
const cleaned = model.clean(corpus);
const random = seededRandom(Number(flags.seed));

/** Runs for `duration`, or until `isDone`. Gives the seconds that it took, if it was done. */
async function run(replay: Replay, next: () => CleanedPair, duration: number, isDone?: (found: Incident[]) => boolean) {
  for (const start = replay.now; replay.now < start + duration;) {
    replay.tick(Array.from({ length: PAIRS_A_TICK }, next));
    const found = await replay.look();
    if (isDone?.(found)) return (replay.now + LOOK_DELAY - start) / 1000;
  }
}

/** Cleaning takes most of the time, so no pair is cleaned twice. */
const results = new Map(corpus.map((pair, place) => [hashOf(pair), cleaned[place]]));

function hashOf(pair: Pair): string {
  return createHash('sha1').update(JSON.stringify(pair)).digest('hex');
}

function brokenCorpus({ spoil }: Break, slot: string): (place: number) => CleanedPair {
  return (place) => {
    const pair = spoil(corpus[place], slot, place);
    const hash = hashOf(pair);
    return results.get(hash) ?? results.set(hash, model.clean([pair])[0]).get(hash)!;
  };
}

/** In seconds. Each is absent if that did not happen. */
type Trial = Partial<Record<'found' | 'misdated' | 'ended', number>>;

async function plant(replay: Replay, fault: Break, slot: string, places: Generator<number, never>): Promise<Trial> {
  const [broken, brokenAt] = [brokenCorpus(fault, slot), replay.now];
  const ofBreak = (found: Incident[]) =>
    found.filter((each) => each.lastAt > brokenAt && (!fault.hasSlot || each.slot === slot));
  const [spoilt, intact] = [() => broken(places.next().value), () => cleaned[places.next().value]];
  const found = await run(replay, spoilt, BROKEN_FOR, (all) => ofBreak(all).length > 0);
  if (found === undefined) return {};
  const misdated = Math.abs(storiesOf(ofBreak(replay.incidents))[0].lead.since - brokenAt) / 1000;
  return { found, misdated, ended: await run(replay, intact, HOUR, (all) => ofBreak(all).every(({ end }) => end)) };
}

/** The slots that texts state most often. A text that is silent on a slot can show no fault in it. */
function commonestSlots(count: number): string[] {
  const stated = new Map<string, number>();
  for (const { slot, verdict } of cleaned.flatMap(({ findings }) => findings)) {
    if (verdict === 'supported') stated.set(slot, (stated.get(slot) ?? 0) + 1);
  }
  return [...stated.keys()].sort((a, b) => stated.get(b)! - stated.get(a)!).slice(0, count);
}

function spread(values: (number | undefined)[]): string {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  return sorted.length > 0 ? `${sorted[sorted.length >> 1]} (${sorted.at(-1)})` : '';
}

const slots = commonestSlots(Number(flags.slots));
const slotCount = new Set(cleaned.flatMap(({ findings }) => findings.map(({ slot }) => slot))).size;
console.log(`${corpus.length} pairs, ${slotCount} slots. Breaks are planted in: ${slots.join(', ')}\n`);

const quiet: (string | number)[][] = [];
const planted: (string | number)[][] = [];
for (const [order, placesOf] of Object.entries(ORDERS)) {
  const places = placesOf(corpus.length, random);
  const intact = () => cleaned[places.next().value];
  let replay = new Replay();
  const alarms: number[] = [];
  while (alarms.length < Number(flags.days)) {
    // Each day is a new pipeline's first, which is the hardest: little is known of the usual rates.
    await run((replay = new Replay()), intact, DAY);
    alarms.push(storiesOf(replay.incidents).length);
  }
  quiet.push([order, alarms.join(', ')]);
  console.error(`Quiet days, ${order}: ${alarms.join(', ')}`);

  for (const [name, fault] of Object.entries(breaksOf(corpus))) {
    const trials: Trial[] = [];
    for (const slot of slots) trials.push(await plant(replay.fork(), fault, slot, places));
    const countOf = (key: 'found' | 'ended') => trials.filter((trial) => trial[key] !== undefined).length;
    const times = (['found', 'misdated', 'ended'] as const).map((key) => spread(trials.map((trial) => trial[key])));
    planted.push([
      name,
      order,
      `${countOf('found')} of ${trials.length}`,
      times[0],
      times[1],
      countOf('ended'),
      times[2],
    ]);
    console.error(planted.at(-1)!.join(' | '));
  }
}
console.log(markdownTable(['Order', 'False alarms in each quiet day'], quiet), '\n');
console.log(markdownTable(['Break', 'Order', 'Found', 'After', 'Start off by', 'Ended', 'After the mend'], planted));
console.log('\nTimes are in seconds: the median, and the longest in brackets.');
