import { L2gaError, messageOf } from '../util/error.js';

export function nameOf(path: string): string {
  return path === '-' ? 'stdin' : path;
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder. Name the files in it',
  Z_BUF_ERROR: 'the gzip data is cut short',
};

/** Any failure to read a file, as a message that names the file. */
export function readFailure(path: string, cause: unknown): L2gaError {
  const code = cause instanceof L2gaError ? cause.code : 'bad-input';
  const reason = SYSTEM_CAUSES[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
  return new L2gaError(code, `Cannot read ${nameOf(path)}: ${reason}`, { cause });
}
