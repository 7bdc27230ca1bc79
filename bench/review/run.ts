// npm run bench:review -- [--pairs 100000] [--answers 300] [FILE.jsonl --model MODEL]
// Times the review page in Chromium, from a key press to the next question. A file is repeated to make up the pairs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { launchBrowser, openPage } from '../../test/support/browser.js';
import { sampleModelPath } from '../../test/support/sample-model.js';
import { dataFolder } from '../../test/support/server.js';
import { until } from '../../test/support/service-process.js';
import { markdownTable } from '../table.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pairs: { type: 'string', default: '100000' },
    answers: { type: 'string', default: '300' },
    model: { type: 'string' },
  },
});
const [count, answers] = [Number(values.pairs), Number(values.answers)];
const pairs = positionals[0]
  ? readFileSync(positionals[0], 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : sampleCatalogue(count, 5);
const folder = await dataFolder('review');
const input = join(folder, 'pairs.jsonl');
const lines = Array.from({ length: count }, (_, n) => JSON.stringify({ ...pairs[n % pairs.length], id: `pair-${n}` }));
writeFileSync(input, lines.join('\n'));

const model = values.model ?? (await sampleModelPath());
const server = spawn(process.execPath, ['dist/cli/main.js', 'review', input, '--model', model, '--port', '0']);
let said = '';
server.stderr.on('data', (chunk) => (said += chunk));
/** Of the server's main thread, in milliseconds. Linux only. Unlike the delay, it means something on a busy machine. */
const cpuTime = (): number => Number(readFileSync(`/proc/${server.pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;

// A string, since the page has none of the helpers that tsx adds to a function.
const TIME_A_KEY = `new Promise((resolve) => {
  addEventListener('keydown', ({ timeStamp }) => {
    const watch = new MutationObserver(() => (watch.disconnect(), requestAnimationFrame(() => resolve(performance.now() - timeStamp))));
    watch.observe(document.querySelector('.progress'), { subtree: true, childList: true, characterData: true });
  }, { once: true, capture: true });
})`;

try {
  const ended = () => server.exitCode !== null && Promise.reject(new Error(said));
  const url = await until('the page', () => /http:\S+/.exec(said)?.[0] ?? ended(), 3_600_000);
  const browser = await launchBrowser();
  const { page } = await openPage(browser, url as string);
  await page.locator('.question b').first().waitFor();
  const proposals = await page.locator('.progress small').first().innerText();
  const [delays, cpuTimes]: number[][] = [[], []];
  while (delays.length < answers && (await page.locator('.question b').count()) > 0) {
    await page.evaluate(`void (window.timed = ${TIME_A_KEY})`);
    const before = cpuTime();
    await page.keyboard.press(delays.length % 3 === 0 ? 'r' : 'a');
    delays.push(await page.evaluate<number>('window.timed'));
    cpuTimes.push(cpuTime() - before);
  }
  await browser.close();
  const row = (name: string, times: number[]): string[] => {
    const sorted = times.toSorted((a, b) => a - b);
    return [name, ...[0.5, 0.95, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0))];
  };
  console.log(`${count.toLocaleString('en')} pairs, ${proposals}, ${delays.length} key presses`);
  console.log(
    markdownTable(
      ['ms', 'median', '95%', 'most'],
      [row('Key press to the next question', delays), row("The server's CPU time", cpuTimes)],
    ),
  );
} finally {
  if (server.kill('SIGINT')) await once(server, 'exit');
  rmSync(folder, { recursive: true });
}
