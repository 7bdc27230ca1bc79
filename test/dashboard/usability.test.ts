// A catalogue of real proportions, in the report and on the dashboard: hundreds of slots, long names and long texts.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Report } from '../../src/dashboard/report.js';
import type { Finding } from '../../src/pair/finding.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { createPipeline, produce } from '../support/topics.js';
import { usabilityFaults } from '../support/usability.js';
import { asMessages, refined, times } from './records.js';
import { startDashboard, type Dashboard } from './running.js';

const UNBROKEN = 'Compatible_Devices_And_Operating_Systems_Of_The_Included_Remote_Control';
/** More than an overview's ranking holds. The last is in one pair, and has no change. */
const SLOTS = [UNBROKEN, ...times(448, (n) => `Slot ${n}`), 'Écran_Size'];

const records = times(150, (n) => {
  const findings = [SLOTS[0], ...SLOTS.slice(3 * n, 3 * n + 3)].slice(n === 0 ? 1 : 0).map((slot, item): Finding => {
    const isWrong = slot === UNBROKEN;
    return {
      ...{
        slot,
        item,
        verdict: isWrong ? 'contradicted' : 'supported',
        confidence: 0.9,
        applied: isWrong && n % 2 === 0,
      },
      ...{
        tableValue: isWrong ? 'B0'.repeat(30) : 'Acme',
        textValue: 'Acme',
        reasons: ['the text names the slot beside it'],
      },
      evidence: [{ start: 0, end: 4, text: 'Acme' }],
    };
  });
  const mr = findings.map(({ slot, tableValue }) => ({ slot, value: tableValue! }));
  const text = `Acme https://shop.example/${'x'.repeat(90)} ${'A long description. '.repeat(n > 145 ? 150 : 1)}`;
  const [source, isChanged] = [`${'a-long-shop-name.'.repeat(3)}${n % 3}`, n % 2 === 0];
  return refined(n, { source, text, mr, refinedMr: mr, findings, noisy: isChanged, changed: isChanged });
});

const folder = mkdtempSync(join(tmpdir(), 'l2ga-sizes-'));
const urls = { report: pathToFileURL(join(folder, 'report.html')).href, dashboard: '' };
let browser: Browser;
let dashboard: Dashboard;
beforeAll(async () => {
  const pipeline = await createPipeline();
  await produce(pipeline.kafka, pipeline.topics.refined, asMessages(records));
  [browser, dashboard] = await Promise.all([launchBrowser(), startDashboard(pipeline)]);
  const report = new Report({ title: `${UNBROKEN}.csv`, commandsFor: () => ({ review: `l2ga review ${UNBROKEN}` }) });
  records.forEach((record) => report.add(record));
  await report.write(join(folder, 'report.html'));
  await dashboard.counted(records.length);
  urls.dashboard = dashboard.url;
});
afterAll(() => Promise.all([browser.close(), dashboard.stop(), rmSync(folder, { recursive: true })]));

async function open(url: string, options = {}) {
  const { page, problems } = await openPage(browser, url, options);
  onTestFinished(async () => (await page.close(), void expect(problems).toEqual([])));
  return page;
}
const names = (page: Page) => page.locator('td.name').allInnerTexts();
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });
const soon = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });

/** Fails if the Tab key alone does not reach it. */
async function tabTo(page: Page, target: Locator) {
  const element = (await target.elementHandle())!;
  for (let presses = 0; !(await element.evaluate((it) => it.matches(':focus-visible'))); presses++) {
    expect(presses).toBeLessThan(80);
    await page.keyboard.press('Tab');
  }
}

describe.each(['report', 'dashboard'] as const)('the %s', (kind) => {
  test('lists every slot, in any order', async () => {
    const page = await open(`${urls[kind]}#/overview`);
    await link(page, 'All 450 slots').click();
    await link(page, 'slot').click();
    await page.locator('[aria-sort=ascending]').waitFor();
    const listed = await names(page);
    for (let number = 2; number <= 9; number++) {
      await link(page, 'Next').click();
      await page.getByText(`Page ${number} of 9`).waitFor();
      listed.push(...(await names(page)));
    }
    expect(listed).toEqual([UNBROKEN, 'Écran_Size', ...SLOTS.slice(1, -1)]);
    await link(page, 'slot').click();
    await soon(async () => (await names(page))[0]).toBe('Slot 447');
    await link(page, 'left for review').click();
    await soon(() => page.locator('tbody tr').first().locator('td').allInnerTexts()).toEqual([
      UNBROKEN,
      '150',
      '75',
      '50.0%',
      '150',
      '75',
      '75',
    ]);
    await link(page, 'pairs').first().click();
    await soon(() => page.getByLabel('slot', { exact: true }).locator('option').count()).toBe(1 + SLOTS.length);
  });

  test("reaches the quietest slot's pair by keyboard, and Back retraces each step", async () => {
    const page = await open(`${urls[kind]}#/overview`);
    await tabTo(page, link(page, 'slots'));
    await page.keyboard.press('Enter');
    await tabTo(page, page.getByRole('searchbox'));
    await page.keyboard.type('ecran size');
    await soon(() => names(page)).toEqual(['Écran_Size']);
    await tabTo(page, page.locator('a.count'));
    await page.keyboard.press('Enter');
    await page.getByRole('article', { name: 'sku-149' }).waitFor();
    await soon(() => page.evaluate('document.activeElement.tagName')).toBe('MAIN');
    await tabTo(page, page.locator('.text'));
    await page.keyboard.press('End');
    await soon(() => page.locator('.text').evaluate((it) => it.scrollTop)).toBeGreaterThan(100);

    await page.goBack();
    await soon(() => names(page)).toEqual(['Écran_Size']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('ecran size');
    await page.goBack();
    await soon(() => page.getByRole('searchbox').inputValue()).toBe('');
    await page.goBack();
    await page.locator('canvas').waitFor();
  });

  test('keeps each choice in its link', async () => {
    const page = await open(`${urls[kind]}#/overview`);
    const pressed = () => page.locator('main [aria-pressed=true]').allInnerTexts();
    await page.getByRole('button', { name: 'by shift' }).first().press('Enter');
    await soon(pressed).toContain('by shift');
    await page.getByRole('button', { name: 'unmentioned' }).press('Space');
    await soon(pressed).toContain('unmentioned');
    const chosen = await pressed();
    await page.reload();
    await soon(pressed).toEqual(chosen);

    await link(page, 'pairs').click();
    await page.getByLabel('show').selectOption('left for review');
    await page.getByRole('status').getByText('75 changes').waitFor();
    await link(page, 'Next').click();
    await page.getByText('Page 2 of').waitFor();
    const shown = () => page.locator('article h2').allInnerTexts();
    const second = await shown();
    await page.reload();
    await soon(shown).toEqual(second);
    await page.goBack();
    await page.getByText('Page 1 of').waitFor();
    expect((await shown()).filter((id) => second.includes(id))).toEqual([]);
  });
});

test("the report's summary opens what it counts by keyboard", async () => {
  const page = await open(`${urls.report}#/summary`);
  await tabTo(page, page.locator('.kinds a.count', { hasText: '75 to replace' }));
  await page.keyboard.press('Enter');
  await page.getByRole('status').getByText('75 changes').waitFor();
  await soon(() => page.getByLabel('slot', { exact: true }).inputValue()).toBe(UNBROKEN);
});

test.each([
  ['report', 'summary', '.kinds', 'light'],
  ['report', 'summary', '.kinds', 'dark'],
  ['report', 'overview', 'canvas', 'light'],
  ['report', 'slots?search=e', 'td', 'dark'],
  ['report', 'pairs?slot=Slot+447', 'article', 'dark'],
  ['dashboard', 'overview', 'canvas', 'dark'],
  ['dashboard', 'sources', 'td', 'light'],
  ['dashboard', `pairs?slot=Slot+447`, 'article', 'light'],
  ['dashboard', 'review', 'article', 'light'],
  ['dashboard', 'pipeline', '.tile', 'light'],
] as const)('%s, %s: passes axe, and fits a phone (%s, %s)', async (kind, route, shown, colorScheme) => {
  const page = await open(`${urls[kind]}#/${route}`, { colorScheme });
  await page.locator(shown).first().waitFor();
  if (shown === 'canvas') await page.getByText('open its figures').click();
  expect(await usabilityFaults(page)).toEqual([]);
});
