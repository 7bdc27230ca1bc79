import { expect, onTestFinished, test } from 'vitest';
import { BucketCounts } from '../../src/dashboard/counts/bucket-counts.js';
import { emptyCell } from '../../src/dashboard/counts/cells.js';
import { pack } from '../../src/dashboard/counts/packed-bucket.js';
import { bucketStart, finestHistory, RETENTION } from '../../src/dashboard/counts/periods.js';
import type { Incident } from '../../src/dashboard/incidents/incident.js';
import { storiesOf } from '../../src/dashboard/incidents/stories.js';
import { IncidentTracker } from '../../src/dashboard/incidents/tracker.js';
import { seededRandom } from '../../src/util/random.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { createPipeline, produce } from '../support/topics.js';
import { usabilityFaults } from '../support/usability.js';
import { asMessages, refined, times } from './records.js';
import { startDashboard } from './running.js';

const [MINUTE, HOUR, DAY] = [60_000, 3600_000, 86_400_000];
const T0 = Date.UTC(2026, 0, 5, 9);

/** 100 pairs of one source at `at`, of which `hits` are contradicted on each of the slots. */
interface Batch {
  at: number;
  hits: number;
  slots?: string[];
  model?: string;
}

const each = (step: number, from: number, to: number, fields: Omit<Batch, 'at'>): Batch[] =>
  times((to - from) / step, (n) => ({ at: T0 + from + n * step, ...fields }));

/** Looks as a dashboard would at `after`, in buckets as wide as they would be by then. */
function look(tracker: IncidentTracker, batches: Batch[], after: number): Promise<Incident[]> {
  const bucketOf = (step: number, start: number) => {
    const counts = new BucketCounts();
    for (const { hits, slots = ['Ram'], model = 'm1' } of batches.filter(({ at }) => bucketStart(at, step) === start)) {
      const cell = (slot: string | null) => emptyCell({ source: 'shop', category: '', model }, slot);
      const cells = [null, ...slots].map((slot) => ({ ...cell(slot), pairs: 100, contradicted: hits }));
      counts.merge(BucketCounts.of({ cells, corrections: [] }));
    }
    return pack({ start, cells: counts.cells, corrections: [] });
  };
  return tracker.look((step, starts) => starts.map((start) => bucketOf(step, start)), T0 + after + 5000);
}
const leads = (incidents: Incident[]) => storiesOf(incidents).map(({ lead }) => lead);
const calm = each(10_000, 0, 10 * MINUTE, { hits: 2 });

test('the history has no gap and no overlap, and names only buckets that are kept', () => {
  const random = seededRandom(1);
  for (const now of [T0, ...times(200, () => T0 + Math.floor(random() * DAY))]) {
    const buckets = finestHistory(now).flatMap(({ step, starts }) => starts.map((start) => ({ start, step })));
    expect(buckets.slice(1).map(({ start }) => start)).toEqual(
      buckets.slice(0, -1).map(({ start, step }) => start + step),
    );
    expect(buckets.filter(({ start, step }) => start % step > 0 || start + RETENTION.get(step)! <= now)).toEqual([]);
    expect(buckets.at(-1)!.start).toBe(bucketStart(now, 10_000));
  }
});

test('an incident opens, ends, keeps its times as buckets widen, and a second break is a second incident', async () => {
  const [start, end] = [10 * MINUTE + 20_000, 13 * MINUTE];
  const batches = [
    ...each(10_000, 0, start, { hits: 2 }),
    ...each(10_000, start, end, { hits: 31 }),
    ...each(10_000, end, 20 * MINUTE, { hits: 2 }),
    ...each(10_000, 2 * DAY, 2 * DAY + MINUTE, { hits: 50 }),
  ];
  const tracker = new IncidentTracker([]);
  expect(await look(tracker, batches, start)).toEqual([]);
  const open = { slot: 'Ram', verdict: 'contradicted', since: T0 + start, before: { pairs: 6200, hits: 124 } };
  expect(leads(await look(tracker, batches, start + 30_000))).toEqual([
    { ...open, source: 'shop', step: 10_000, lastAt: T0 + start + 30_000, during: { pairs: 300, hits: 93 } },
  ]);
  const ended = { ...open, during: { pairs: 1600, hits: 496 }, end: { at: T0 + end, kind: 'recovered' } };
  let known = await look(tracker, batches, 15 * MINUTE);
  for (const after of [15 * MINUTE, 40 * MINUTE, 5 * HOUR, 30 * HOUR]) {
    known = await look(new IncidentTracker(known), batches, after);
    expect(leads(known)).toMatchObject([ended]);
  }
  expect(leads(await look(new IncidentTracker(known), batches, 2 * DAY + MINUTE))).toMatchObject([
    { since: T0 + 2 * DAY },
    ended,
  ]);
});

test.each([
  ['a small rise', each(10_000, 10 * MINUTE, 14 * MINUTE, { hits: 9 })],
  ['a fall', each(10_000, 10 * MINUTE, 14 * MINUTE, { hits: 0 })],
  [
    'one bad page',
    [{ at: T0 + 10 * MINUTE, hits: 100 }, ...each(10_000, 10 * MINUTE + 10_000, 14 * MINUTE, { hits: 2 })],
  ],
])('%s is no incident', async (_, later) => {
  expect(await look(new IncidentTracker([]), [...calm, ...later], 14 * MINUTE)).toEqual([]);
});

test('a rise is no incident in a source whose rate always swings as much', async () => {
  const swings = times(60, (n) => ({ at: T0 + n * 10_000, hits: n % 2 ? 0 : 30 }));
  const steady = swings.map(({ at }) => ({ at, hits: 15 }));
  const rise = each(10_000, 10 * MINUTE, 11 * MINUTE, { hits: 40 });
  expect(await look(new IncidentTracker([]), [...swings, ...rise], 11 * MINUTE)).toEqual([]);
  expect(leads(await look(new IncidentTracker([]), [...steady, ...rise], 11 * MINUTE))).toHaveLength(1);
});

test('pairs that are counted late, as after a stop of the dashboard, are looked at within a minute', async () => {
  const tracker = new IncidentTracker([]);
  const latest = each(10_000, 12 * MINUTE, 13 * MINUTE, { hits: 2 });
  expect(await look(tracker, [...calm, ...latest], 13 * MINUTE)).toEqual([]);
  const late = each(10_000, 10 * MINUTE, 12 * MINUTE, { hits: 31 });
  expect(leads(await look(tracker, [...calm, ...late, ...latest], 14 * MINUTE))).toMatchObject([
    { since: T0 + 10 * MINUTE },
  ]);
});

test('a source that is crawled daily is compared with earlier days, and a rise of a week becomes the usual', async () => {
  const crawl = (day: number, hits: number, model: string) =>
    each(10_000, day * DAY, day * DAY + MINUTE, { hits, model });
  const batches = times(14, (day) => (day < 3 ? crawl(day, 2, 'm1') : crawl(day, 31, 'm2'))).flat();
  const tracker = new IncidentTracker([]);
  const ends: unknown[] = [];
  for (let day = 3; day < 14; day++) {
    const found = leads(await look(tracker, batches, day * DAY + MINUTE));
    expect(found).toMatchObject([{ since: T0 + 3 * DAY, swap: { models: ['m2'] } }]);
    ends.push(found[0].end?.kind);
  }
  expect(ends).toEqual([...Array(7).fill(undefined), ...Array(4).fill('settled')]);
});

test('rises of many slots at once are one story, led by the source as a whole', async () => {
  const slots = ['A', 'B', 'C', 'D'];
  const batches = [...calm, ...each(10_000, 10 * MINUTE, 11 * MINUTE, { hits: 60 })].map((batch) => ({
    ...batch,
    slots,
  }));
  const stories = storiesOf(await look(new IncidentTracker([]), batches, 11 * MINUTE));
  expect(stories).toMatchObject([{ lead: { slot: null }, others: slots.map((slot) => ({ slot })) }]);
});

test('with more slots than are watched, those that keep coming are still watched', async () => {
  const rare = (batch: number) => times(3000, (n) => `rare ${batch} ${n}`);
  const batches = [...calm, ...each(10_000, 10 * MINUTE, 11 * MINUTE, { hits: 60 })].map((batch, n) =>
    n < 20 ? { ...batch, slots: ['Ram', ...rare(n)] } : batch,
  );
  // Only the last of these two has a history left.
  for (const batch of batches.slice(-6)) batch.slots = ['Ram', 'rare 0 0', 'rare 19 0'];
  const found = await look(new IncidentTracker([]), batches, 11 * MINUTE);
  expect(found.flatMap(({ slot }) => slot ?? []).sort()).toEqual(['Ram', 'rare 19 0']);
});

test('the page tells each incident in a sentence, names a model swap, and opens its pairs', async () => {
  const [pipeline, browser] = await Promise.all([createPipeline({ partitions: 1 }), launchBrowser()]);
  onTestFinished(() => browser.close());
  const first = bucketStart(Date.now(), MINUTE) - 40 * MINUTE;
  let offset = 0;
  /** 100 pairs a minute. */
  const minutes = (source: string, from: number, to: number, hits: number, modelVersion = 'model-1') =>
    times((to - from) * 100, (n) => {
      const cleanedAt = new Date(first + (from + Math.floor(n / 100)) * MINUTE).toISOString();
      const id = `${source} ${hits}% ${offset}`;
      return refined(offset++, { id, source, modelVersion, cleanedAt, ram: n % 100 < hits ? '8 GB' : '32 GB' });
    });
  const send = (...records: ReturnType<typeof minutes>[]) =>
    produce(pipeline.kafka, pipeline.topics.refined, asMessages(records.flat()));
  const clock = (minute: number) => `(\\d+ \\w+,? )?${new Date(first + minute * MINUTE).toISOString().slice(11, 16)}`;
  const odd = `<i>shop-c</i> ${'long'.repeat(20)}`;
  await send(minutes('shop-b', 0, 10, 2), minutes(odd, 0, 10, 2), minutes('shop-b', 10, 14, 31));
  await send(minutes(odd, 20, 24, 80, 'model-2'));

  const dashboard = await startDashboard(pipeline);
  onTestFinished(async () => void (await dashboard.stop('SIGKILL')));
  const { page, problems } = await openPage(browser, dashboard.url, { timezoneId: 'UTC' });
  await page.getByRole('region', { name: '2 open incidents' }).waitFor({ timeout: 90_000 });
  expect(await dashboard.metric('l2ga_dashboard_open_incidents')).toBe(2);
  expect(await usabilityFaults(page)).toEqual([]);

  // These also take the place of the incident's own pairs in the sample.
  await send(minutes('shop-b', 25, 39, 2, 'model-1'));
  await page.getByRole('link', { name: 'All incidents' }).press('Enter');
  const items = page.getByRole('region', { name: 'Incidents', exact: true }).locator('ol > li');
  await items.getByText('ended', { exact: true }).waitFor({ timeout: 90_000 });
  const [open, ended] = await items.allInnerTexts();
  expect(open).toMatch(
    new RegExp(
      `^open ${odd}, Ram: contradicted rose from 2% to 80% at ${clock(20)}\\. The model changed at ${clock(20)}, to model-2`,
    ),
  );
  expect(ended).toMatch(
    new RegExp(
      `^ended shop-b, Ram: contradicted rose from 2% to 31% at ${clock(10)}\\. It ended at ${clock(25)}, after 15 min and 124 of 400 pairs`,
    ),
  );
  expect(await usabilityFaults(page)).toEqual([]);

  await items.last().getByRole('link', { name: 'Show its pairs' }).press('Enter');
  await page.getByRole('article').first().waitFor();
  const ids = await Promise.all((await page.getByRole('article').all()).map((pair) => pair.getAttribute('aria-label')));
  expect(ids.length).toBeGreaterThanOrEqual(10);
  expect(ids.filter((id) => !id!.startsWith('shop-b 31%'))).toEqual([]);
  expect(await page.getByRole('status').innerText()).toContain('124');
  expect([...problems, ...(await usabilityFaults(page))]).toEqual([]);
  await page.goBack();
  await items.last().waitFor();
});
