import { expect, onTestFinished, test } from 'vitest';
import { Subprocess } from '../../src/util/subprocess.js';

const timeLimit = { ms: 60_000, message: 'too slow' };

function start(): Subprocess {
  const child = new Subprocess(new URL('child.mjs', import.meta.url), 'training');
  onTestFinished(() => child.stop());
  return child;
}

test('answers with progress, outlives an error, and says how it died', async () => {
  const child = start();
  const seen: string[] = [];
  const ask = (act: string) => child.ask({ act }, { timeLimit, onProgress: (step: string) => seen.push(step) });
  await expect(ask('throw')).rejects.toMatchObject({ code: 'training', message: 'no luck' });
  expect(await ask('work')).toBe('did work');
  expect(seen).toEqual(['throw', 'work']);
  await expect(ask('exit')).rejects.toMatchObject({
    code: 'process-died',
    message: 'the training process died (exit status 7)',
  });
  await expect(ask('work')).rejects.toMatchObject({ code: 'process-died' });
});

test('a child that hangs is killed at its time limit', async () => {
  const child = start();
  await expect(child.ask({ act: 'spin' }, { timeLimit: { ...timeLimit, ms: 300 } })).rejects.toThrow('too slow');
  expect(child.isAlive).toBe(false);
});

test('a busy child is killed by the signal', async () => {
  const stop = new AbortController();
  const asked = start().ask({ act: 'spin' }, { timeLimit, signal: stop.signal, onProgress: () => stop.abort() });
  await expect(asked).rejects.toThrow('died (SIGKILL)');
});
