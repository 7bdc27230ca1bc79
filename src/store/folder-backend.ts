import { randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { StoreBackend } from './backend.js';

const REVISIONS_KEPT = 50;

/**
 * Each revision of the index is a file, `ledger/N.json`, put in place by a hard link. A link fails if its name is
 * taken, which makes it a compare-and-set with no lock for a killed process to leave behind.
 */
export function folderBackend(folder: string): StoreBackend {
  const revisions = join(folder, 'ledger');
  const indexPath = (revision: number): string => join(revisions, `${revision}.json`);
  const filePath = (name: string): string => join(folder, `${name}.l2ga`);

  async function latestRevision(): Promise<number> {
    const names = (await readdir(revisions).catch(nullOn('ENOENT'))) ?? [];
    return Math.max(0, ...names.filter((name) => /^\d+\.json$/.test(name)).map((name) => parseInt(name)));
  }

  return {
    place: folder,
    async readIndex() {
      const revision = await latestRevision();
      return { revision, text: revision === 0 ? null : await readFile(indexPath(revision), 'utf8') };
    },
    async swapIndex(revision, text) {
      await mkdir(revisions, { recursive: true });
      const draft = join(revisions, `${randomUUID()}.draft`);
      try {
        await writeFile(draft, text, { flush: true });
        if ((await link(draft, indexPath(revision + 1)).catch(nullOn('EEXIST'))) === null) return false;
      } finally {
        await rm(draft, { force: true });
      }
      // Old revisions are deleted, so a writer that is more than REVISIONS_KEPT behind links successfully. Undo that.
      const isStale = (await latestRevision()) > revision + REVISIONS_KEPT;
      await rm(indexPath(isStale ? revision + 1 : revision + 1 - REVISIONS_KEPT), { force: true });
      return !isStale;
    },
    async putFile(name, bytes) {
      await mkdir(folder, { recursive: true });
      await writeFileAtomic(filePath(name), bytes);
    },
    getFile: (name) => readFile(filePath(name)).catch(nullOn('ENOENT')),
    deleteFile: (name) => rm(filePath(name), { force: true }),
  };
}

function nullOn(code: string): (error: NodeJS.ErrnoException) => null {
  return (error) => {
    if (error.code !== code) throw error;
    return null;
  };
}
