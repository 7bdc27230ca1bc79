import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { onExit } from 'signal-exit';
import type { PeekableBytes } from './bytes.js';
import { readFailure } from './read-failure.js';

/** A temporary folder that lasts until the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'l2ga-'));
  onExit(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The size of each file; undefined for stdin or a pipe. Throws at once if one is not there. */
export function sizesOf(paths: readonly string[]): Promise<(number | undefined)[]> {
  return Promise.all(
    paths.map(async (path) => {
      if (path === '-') return undefined;
      const found = await stat(path).catch((cause: unknown) => Promise.reject(readFailure(path, cause)));
      return found.isFIFO() || found.isCharacterDevice() || found.isSocket() ? undefined : found.size;
    }),
  );
}

/** For a format that is not read from start to end: the file itself, or a copy of a pipe or of what was gzipped. */
export async function seekablePath(path: string, bytes: PeekableBytes): Promise<string> {
  const [size] = await sizesOf([path]);
  if (size !== undefined && !bytes.isGzipped) return bytes.close().then(() => path);
  const copy = join(scratchFolder(), 'input');
  await pipeline(bytes.chunks, createWriteStream(copy));
  return copy;
}

/** Copies what can be read only once, and gives the copies' paths by the originals'. */
export async function copyPipes(paths: readonly string[]): Promise<Map<string, string>> {
  const sizes = await sizesOf(paths);
  const copies = new Map<string, string>();
  for (const path of paths.filter((_, index) => sizes[index] === undefined)) {
    if (copies.has(path)) continue;
    const copy = join(scratchFolder(), 'input');
    await pipeline(path === '-' ? process.stdin : createReadStream(path), createWriteStream(copy));
    copies.set(path, copy);
  }
  return copies;
}
