import { compareCrawls, crawlTimeOf } from '../pair/crawl.js';
import { contentId, identityOf, type Pair } from '../pair/pair.js';
import { headerText, type Headers, type Position } from './record.js';

/** On a resent record: `PARTITION:OFFSET:TIMESTAMP` of its first arrival, which is what says how new a crawl it is. */
export const FIRST_SEEN_HEADER = 'l2ga.first-seen';

/** On a tombstone in the refined topic, which has no body to hold its origin: `TOPIC:PARTITION:OFFSET`. */
const ORIGIN_HEADER = 'l2ga.origin';

/** On a refined record: the id of its origin's topic, since a topic that is made again uses the same offsets again. */
export const ORIGIN_TOPIC_ID_HEADER = 'l2ga.origin-topic-id';

/** A record's place in the input topic, and its time in milliseconds since 1970. */
export interface Arrival extends Omit<Position, 'topic'> {
  timestamp: number;
}

/** One appearance of a message in the input topic. A tombstone, or a message that can't be read, has no pairs. */
export interface Occurrence extends Arrival {
  key: Buffer | null;
  headers: Headers;
  pairs: Pair[];
}

/** `repeated`: this very crawl has been resent since. */
export type CrawlStatus = 'newest' | 'superseded' | 'repeated';

interface Crawl {
  first: Arrival;
  /** The offset of this occurrence, which differs from `first.offset` for a resent message. */
  offset: number;
  crawledAt?: number;
}

export function firstArrival({ partition, offset, timestamp, headers }: Arrival & { headers: Headers }): Arrival {
  const match = /^(\d+):(\d+):(-?\d+)$/.exec(headerText(headers, FIRST_SEEN_HEADER) ?? '');
  if (!match) return { partition, offset, timestamp };
  return { partition: Number(match[1]), offset: match[2], timestamp: Number(match[3]) };
}

export function originHeader({ topic, partition, offset }: Position): Headers {
  return { [ORIGIN_HEADER]: [`${topic}:${partition}:${offset}`] };
}

export function originOf({ headers }: { headers: Headers }): Position | undefined {
  const match = /^(.+):(\d+):(\d+)$/.exec(headerText(headers, ORIGIN_HEADER) ?? '');
  return match ? { topic: match[1], partition: Number(match[2]), offset: match[3] } : undefined;
}

/** The newest crawl of each product that it was asked to watch, and of no others, so memory follows those alone. */
export class NewestCrawls {
  private readonly newest = new Map<string, Crawl | null>();

  watch(occurrence: Occurrence): void {
    for (const pair of partsOf(occurrence)) {
      for (const name of namesOf(occurrence, pair).rivals) if (!this.newest.has(name)) this.newest.set(name, null);
    }
  }

  add(occurrence: Occurrence): void {
    for (const pair of partsOf(occurrence)) {
      const crawl = crawlOf(occurrence, pair);
      for (const name of namesOf(occurrence, pair).own) {
        const known = this.newest.get(name);
        if (known === null || (known && isNewer(crawl, known))) this.newest.set(name, crawl);
      }
    }
  }

  /** Whether a pair of a watched message is still its product's newest. Without `pair`, asks of the whole message. */
  statusOf(occurrence: Occurrence, pair?: Pair): CrawlStatus {
    const own = crawlOf(occurrence, pair);
    const rivals = namesOf(occurrence, pair).rivals.map((name) => this.newest.get(name));
    const newer = rivals.filter((rival): rival is Crawl => !!rival && isNewer(rival, own));
    if (newer.some((rival) => !isSameMessage(rival, own))) return 'superseded';
    // A message with several products may have been resent for one of the others. That does not supersede this one.
    return rivals[0] && newer.includes(rivals[0]) ? 'repeated' : 'newest';
  }
}

function partsOf({ pairs }: Occurrence): (Pair | undefined)[] {
  return pairs.length > 0 ? pairs : [undefined];
}

/**
 * Map keys for a crawl: it is recorded under each of `own`, and a newer crawl under any of `rivals` supersedes it.
 *
 * Two pairs with ids are the same product only if their identities are, whatever their keys: a crawler may key by
 * shop. Where either has no id to go by (a tombstone, unreadable bytes, a hash of the content), the key decides.
 */
function namesOf(occurrence: Occurrence, pair?: Pair): { own: string[]; rivals: string[] } {
  const first = firstArrival(occurrence);
  const message = `message ${first.partition}:${first.offset}`;
  const identity = pair && identityOf(pair);
  const name = identity ? `pair ${identity}` : message;
  const hasId = pair !== undefined && pair.id !== contentId(pair);
  const key = occurrence.key?.toString('latin1');

  const own = [name, message];
  const rivals = [name];
  if (key) own.push(`key ${key}`, ...(hasId ? [] : [`key only ${key}`]));
  if (key) rivals.push(hasId ? `key only ${key}` : `key ${key}`);
  // A keyless pair comes out under its identity, so that is what its tombstone names.
  if (identity) rivals.push(`key only ${Buffer.from(identity).toString('latin1')}`);
  return { own, rivals };
}

function crawlOf(occurrence: Occurrence, pair?: Pair): Crawl {
  return {
    first: firstArrival(occurrence),
    offset: Number(occurrence.offset),
    crawledAt: pair && crawlTimeOf(pair),
  };
}

function isSameMessage({ first: a }: Crawl, { first: b }: Crawl): boolean {
  return a.partition === b.partition && a.offset === b.offset;
}

/** By `crawledAt` if both have it, else by their order in a partition, else by their Kafka timestamps. */
function isNewer(a: Crawl, b: Crawl): boolean {
  if (isSameMessage(a, b)) return a.offset > b.offset;
  const lead =
    compareCrawls(a.crawledAt, b.crawledAt) ||
    (a.first.partition === b.first.partition
      ? Number(a.first.offset) - Number(b.first.offset)
      : a.first.timestamp - b.first.timestamp || a.first.partition - b.first.partition);
  return lead > 0;
}
