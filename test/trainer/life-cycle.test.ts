import { expect, test } from 'vitest';
import { readRefined } from '../../src/kafka/pairs.js';
import type { RefinedRecord } from '../../src/pair/finding.js';
import type { Pair } from '../../src/pair/pair.js';
import { until } from '../support/service-process.js';
import { crawl, emptySystem, l2ga } from './support.js';

const NEW_SLOT = 'Colour';
const without = (pair: Pair): Pair => ({ ...pair, mr: pair.mr.filter(({ slot }) => slot !== NEW_SLOT) });
const renamed = (pairs: Pair[], name: string) => pairs.map((pair, i) => ({ ...pair, id: `${name}-${i}` }));

test(
  'from an empty cluster through a retraining, a refusal, a rollback and a reprocess',
  { timeout: 600_000 },
  async () => {
    const system = await emptySystem();
    const { kafka, topics, store } = system;
    const sent: Pair[] = [];
    const send = (pairs: Pair[]) => (sent.push(...pairs), system.send(pairs));

    async function output() {
      const records: RefinedRecord[] = [];
      for await (const { refined } of readRefined(kafka, topics.refined)) records.push(refined!);
      return records;
    }
    /** The latest record of each id, once the topic has `extra` more than were sent. */
    async function cleaned(extra = 0) {
      const count = sent.length + extra;
      await worker.waitFor(`${count} records`, async () => (await worker.metric('l2ga_pairs_total')) >= count);
      return new Map((await output()).map((record) => [record.id, record]));
    }
    const serving = (version?: string) =>
      worker.waitFor(`model ${version}`, () => worker.metric(`l2ga_model_info{version="${version}"`));

    // Products whose text names the colour that their table gives. Sent without it, each has one to find.
    const probes = crawl(120, 9)
      .map((pair) => ({ pair: without(pair), colour: pair.mr.find(({ slot }) => slot === NEW_SLOT)?.value }))
      .filter(({ pair, colour }) => colour && pair.text.includes(` ${colour}`));
    const probe = (name: string) =>
      renamed(
        probes.map(({ pair }) => pair),
        name,
      );
    const shareFound = (records: Map<string, RefinedRecord>, name: string) =>
      probes.filter(({ colour }, i) =>
        records
          .get(`${name}-${i}`)!
          .findings.some((f) => f.verdict === 'missing' && f.slot === NEW_SLOT && f.textValue === colour),
      ).length / probes.length;

    // With no model and too few pairs, the worker waits.
    const worker = system.start('worker', '--processes', '1');
    const trainer = system.start(
      'trainer',
      '--min-pairs',
      '300',
      '--retrain-after',
      '400',
      '--drift',
      '0',
      '--hidden',
      '16',
      '--epochs',
      '3',
    );
    const firstCrawl = crawl(300, 1).map(without);
    await send(firstCrawl.slice(0, 100));
    await trainer.waitFor('the sample', async () => (await trainer.metric('l2ga_sample_pairs')) === 100);
    expect((await worker.get('/readyz')).status).toBe(503);
    expect([await output(), await system.queue.runs()]).toEqual([[], []]);

    // Enough arrive, a model appears, and the backlog is cleaned. It knows nothing of colours.
    await send(firstCrawl.slice(100));
    const first = await system.finished('cold-start');
    expect(first.outcome).toBe('promoted');
    await send(probe('before'));
    let records = await cleaned();
    expect(new Set([...records.values()].map(({ modelVersion }) => modelVersion))).toEqual(new Set([first.version]));
    expect(shareFound(records, 'before')).toBe(0);

    // Tables with the new slot arrive, and a retraining follows by itself.
    await send(crawl(400, 2));
    const second = await system.finished('new-pairs');
    expect(second.outcome, second.reason).toBe('promoted');
    await serving(second.version);
    await send(probe('after'));
    expect(shareFound(await cleaned(), 'after')).toBeGreaterThan(0.8);

    // A scraper breaks: every product is crawled again with another's table. The candidate is kept, and not promoted.
    await system.l2ga('retrain', 'pause');
    const products = sent.filter(({ id }) => /^\d/.test(id));
    const { added } = await system.sample.state();
    await send(products.map((pair, i) => ({ ...pair, mr: products.at(i - 1)!.mr })));
    await until('the broken crawl', async () => (await system.sample.state()).added === added + products.length);
    await system.l2ga('retrain', 'resume');
    const third = await until('a third job', async () => (await system.queue.runs()).at(-3)?.outcome);
    const [bad] = (await store.index()).models;
    expect([third, bad]).toMatchObject(['refused', { status: 'refused', gate: { against: second.version } }]);
    expect((await store.current())?.version).toBe(second.version);

    // Someone insists on it, and it does harm.
    await system.l2ga('retrain', 'pause');
    expect((await system.l2ga('models', 'promote', bad.version)).stderr).toContain(bad.gate!.reason);
    await system.l2ga('models', 'promote', bad.version, '--force');
    await serving(bad.version);
    await send([...probe('harmed'), { ...firstCrawl[0], id: 'recrawled', text: 'An old crawl.' }]);
    expect(shareFound(await cleaned(), 'harmed')).toBeLessThan(0.6);

    // The rollback takes effect while pairs keep coming.
    let isLoading = true;
    const load = (async () => {
      for (let round = 0; isLoading; round++) await send(renamed(firstCrawl.slice(0, 10), `load-${round}`));
    })();
    const before = await worker.metric('l2ga_pairs_total');
    await worker.waitFor('the load', async () => (await worker.metric('l2ga_pairs_total')) > before);
    await system.l2ga('models', 'rollback');
    await serving(second.version);
    isLoading = false;
    await load;
    await send([{ ...firstCrawl[0], id: 'recrawled', text: 'A new crawl.' }]);
    records = await cleaned();
    const underLoad = [...records.values()].filter(({ id }) => id.startsWith('load'));
    expect(underLoad.some(({ modelVersion }) => modelVersion === bad.version)).toBe(true);
    expect(records.get('recrawled')?.modelVersion).toBe(second.version);

    // Reprocessing mends all that the bad model wrote, but for the product that has been crawled since.
    const harmed = [...records.values()].filter(({ modelVersion }) => modelVersion === bad.version).length;
    const reprocess = () => l2ga('reprocess', '--model-version', bad.version, ...system.kafkaFlags);
    expect((await reprocess()).stdout).toMatch(
      new RegExp(`^Sent ${harmed.toLocaleString('en')} pairs.*\nLeft 1 that have a newer crawl`),
    );
    expect((await reprocess()).stdout).toMatch(/^Sent 0 pairs/);
    records = await cleaned(harmed);
    expect([...records.values()].filter(({ modelVersion }) => modelVersion === bad.version)).toEqual([]);
    expect(shareFound(records, 'harmed')).toBeGreaterThan(0.8);
    expect(records.get('recrawled')?.text).toBe('A new crawl.');

    // Every id came out, nothing came out twice, and the worker never left its group.
    expect([...records.keys()].sort()).toEqual([...new Set(sent.map(({ id }) => id))].sort());
    expect(await output()).toHaveLength(sent.length + harmed);
    expect(worker.lines.filter((line) => line.includes('Joined the group'))).toHaveLength(1);
    expect([await worker.stop(), await trainer.stop()]).toEqual([0, 0]);
  },
);
