import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { text } from 'node:stream/consumers';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser, openPage } from '../support/browser.js';
import { startRedis, type RedisServer } from '../support/redis-server.js';
import { freePort } from '../support/server.js';
import { startTlsProxy } from '../support/tls-proxy.js';
import { createPipeline, produce, type TestPipeline } from '../support/topics.js';
import { asMessages, refined, times } from './records.js';
import { bannerOf, startDashboard, tile, type Dashboard } from './running.js';

const TOKEN = 'a-token-of-some-length';
const laptop = (n: number) => refined(n, { ram: n % 4 === 0 ? '8 GB' : '32 GB' });

let pipeline: TestPipeline;
let redis: RedisServer;
let proxy: Awaited<ReturnType<typeof startTlsProxy>>;
let dashboard: Dashboard;
let browser: Browser;
let start: () => Promise<Dashboard>;

beforeAll(async () => {
  const port = await freePort();
  // The manual's own lines, so that they are known to work.
  const [, locations] = /```nginx\n(.*?)```/s.exec(readFileSync('docs/dashboard.md', 'utf8'))!;
  [pipeline, redis, proxy, browser] = await Promise.all([
    createPipeline(),
    startRedis(),
    startTlsProxy(locations.replace(':8420', `:${port}`)),
    launchBrowser(),
  ]);
  start = () => startDashboard(pipeline, ['--port', `${port}`, '--token', TOKEN], redis.url);
  await produce(pipeline.kafka, pipeline.topics.refined, asMessages(times(100, laptop)));
  dashboard = await start();
  await dashboard.counted(100);
});
afterAll(() => Promise.all([browser?.close(), dashboard?.stop('SIGKILL'), proxy?.stop(), redis?.stop()]));

function ask(path: string, headers = {}) {
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    get(`${proxy.origin}/tools/l2ga/api/${path}`, { ca: proxy.certificate, headers }, async (response) =>
      resolve({ status: response.statusCode, body: await text(response) }),
    ).on('error', reject);
  });
}

test('through the proxy, every route with data needs the token', async () => {
  for (const path of ['status', 'health', 'incidents', 'dead-letters', 'overview', 'pairs', 'answers.jsonl']) {
    const answers = [await ask(path), await ask(path, { Authorization: `Bearer ${TOKEN}` })];
    expect(
      answers.map(({ status }) => status),
      path,
    ).toEqual([401, 200]);
  }
});

test('a link under the prefix signs in and reviews, and the page outlives restarts of Redis and the dashboard', async () => {
  const link = `${proxy.origin}/tools/l2ga#/pairs?verdict=contradicted`;
  const { page, problems, requests } = await openPage(browser, link, { ignoreHTTPSErrors: true });
  for (const token of ['not-the-right-token', TOKEN]) {
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    if (token !== TOKEN) await page.getByText('That token was refused').waitFor();
  }
  await page.getByRole('button', { name: 'Reject' }).first().click();
  await page.getByRole('button', { name: 'Reject', pressed: true }).waitFor();

  const banner = bannerOf(page);
  await redis.halt('SIGTERM');
  await produce(pipeline.kafka, pipeline.topics.refined, asMessages(times(50, laptop, 100)));
  await banner.says(/^Redis is down\./);
  // A view that is opened during the outage loads by itself afterwards.
  await page.getByRole('link', { name: 'slots', exact: true }).click();
  await page.goBack();
  await redis.resume();
  await page.getByRole('button', { name: 'Reject', pressed: true }).waitFor();
  await page.getByRole('link', { name: 'overview' }).click();
  await tile(page, 'Pairs').getByText('150').waitFor({ timeout: 60_000 });
  expect((await dashboard.api('status')).total).toMatchObject({ pairs: 150, noisy: 38 });

  // The proxy then answers for it, with a page of its own.
  await dashboard.stop();
  await banner.says(/^The dashboard is down, or out of reach\. The figures are \d+ s old\.$/);
  dashboard = await start();
  await banner.says(/^No worker is running/);

  const elsewhere = requests.filter((url) => !url.startsWith(`${proxy.origin}/tools/l2ga`) || url.includes(TOKEN));
  expect([...problems, ...elsewhere]).toEqual([]);
  expect((await ask('answers.jsonl', { Authorization: `Bearer ${TOKEN}` })).body).toContain('"rejected"');
});
