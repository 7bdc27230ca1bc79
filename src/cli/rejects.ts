import { appendFileSync, closeSync, lstatSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import type { Rejection } from '../files/input.js';
import { EXIT, type ExitStatus } from './command.js';
import { text } from './setting.js';
import { countOf, say } from './terminal.js';

export const rejectsSettings = {
  rejects: text('Where records that cannot be read are kept (default: OUT.rejects.jsonl, or l2ga.rejects.jsonl)', {
    placeholder: 'FILE',
  }),
};

const REJECTS_VERSION = 1;
const SHOWN = 10;

/** Reports the first few rejected records, and keeps all of them in a file that exists only if there are any. */
export class RejectsLog {
  readonly path: string;
  count = 0;

  constructor({ rejects, out }: { rejects?: string; out?: string }) {
    const isFile = out !== undefined && out !== '-' && !out.startsWith('/dev/');
    this.path = rejects ?? `${isFile ? out : 'l2ga'}.rejects.jsonl`;
  }

  readonly onReject = (rejection: Rejection): void => {
    if (this.count++ === 0) writeFileSync(this.path, '');
    if (this.count <= SHOWN) say(`Rejected ${rejection.file}, ${rejection.place}: ${rejection.reason}`);
    appendFileSync(this.path, `${JSON.stringify({ version: REJECTS_VERSION, ...rejection })}\n`);
  };

  /** Says how many there were, and gives the command's exit status. */
  finish(): ExitStatus {
    if (this.count === 0) {
      // Remove an earlier run's rejects file, which would list records that are now fine.
      if (isRejectsFile(this.path)) rmSync(this.path);
      return EXIT.done;
    }
    say(`${countOf(this.count, 'record')} rejected, and kept in ${this.path}`);
    return EXIT.rejected;
  }
}

/** `--rejects` may name a device, or by mistake a file of the user's. */
function isRejectsFile(path: string): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(32)];
  readSync(file, head);
  closeSync(file);
  return /^\{"version":\d+,"file":/.test(head.toString());
}
