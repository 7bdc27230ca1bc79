import type { Answer, Decision } from '../../review/answer.js';
import type { Status } from '../live/status.js';
import type { Example, Turn, TurnRequest } from '../review/desk.js';
import type { FileNames } from '../review/serve-file.js';
import type { Examples } from '../views/examples.js';
import type { Filter } from '../views/filter.js';
import type { Overview } from '../views/overview.js';
import type { Precision } from '../views/precision.js';
import { queryOf } from './route.js';

const TOKEN = 'l2ga-token';

/** Each load of the page is a reviewer of its own: a copied tab would share anything that was stored. */
const reviewer = `tab ${crypto.getRandomValues(new Uint32Array(2)).reduce((name, part) => name + part.toString(36), '')}`;

export class NeedsToken extends Error {}

/** It is kept for this tab alone. */
export function keepToken(token: string): void {
  sessionStorage.setItem(TOKEN, token);
}

export function hasToken(): boolean {
  return sessionStorage.getItem(TOKEN) !== null;
}

async function request(path: string, body?: object, keepalive = false): Promise<Response> {
  const headers = {
    'Content-Type': 'application/json',
    ...(hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` }),
  };
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { headers, keepalive, ...post }).catch((cause: unknown) => {
    throw new Error('The server does not answer', { cause });
  });
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({ error: `HTTP ${response.status}` }))) as { error: string };
  throw response.status === 401 ? new NeedsToken(error) : new Error(error);
}

async function get<T>(path: string): Promise<T> {
  return (await (await request(path)).json()) as T;
}

export async function download(path: string, name = path): Promise<Headers> {
  const response = await request(path);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
  return response.headers;
}

/** What `l2ga dashboard` and `l2ga review` answer. */
export const server = {
  overview: (filter: Filter) => get<Overview>(`overview?${queryOf(filter)}`),
  examples: (filter: Filter, page: number) => get<Examples>(`pairs?${queryOf({ ...filter, page })}`),
  status: () => get<Status>('status'),
  precision: () => get<Precision[]>('precision'),
  file: () => get<FileNames>('file'),
  async turn(turn: Omit<TurnRequest, 'reviewer'>): Promise<Turn> {
    return (await (await request('turn', { ...turn, reviewer })).json()) as Turn;
  },
  /** If this is lost, the question is freed a little later all the same. */
  leave: (): void => void request('leave', { reviewer }, true).catch(() => {}),
  async review(
    { pair: { id, source, category, text, mr, findings, modelVersion }, finding }: Example,
    decision: Decision | 'unsure' | null,
    more: Pick<Answer, 'corrected' | 'overrules' | 'group' | 'audit'>,
  ): Promise<void> {
    const pair = { id, source, category, text, mr };
    await request('reviews', { pair, finding: findings[finding], modelVersion, decision, reviewer, ...more });
  },
  async lock(slot: string, locked: boolean): Promise<void> {
    await request('locks', { reviewer, slot, locked });
  },
};
