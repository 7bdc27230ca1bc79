import type { KafkaClient } from '../kafka/client.js';
import { parseDeadLetter, type DeadLetter } from '../kafka/dead-letter.js';
import { groupOfLetter } from '../kafka/dead-letter-kind.js';
import type { Topics } from '../kafka/names.js';
import type { InputReader } from '../kafka/pairs.js';
import { readTopic } from '../kafka/read-topic.js';
import type { KafkaRecord } from '../kafka/record.js';
import { resend, type Resendable, type ResendOutcome } from './resend.js';

export interface LetterFilter {
  /** Milliseconds since 1970. */
  since?: number;
  /** Words of the cause, in any letter case. */
  cause?: string;
  /** These two are as `groupOfLetter` gives them. */
  kind?: string;
  fromSource?: string;
}

/** The letters about this pipeline's input topic. Others may share the dead-letter topic. */
export async function* readDeadLetters(
  kafka: KafkaClient,
  topics: Topics,
  { since, cause = '', kind, fromSource }: LetterFilter,
): AsyncGenerator<DeadLetter> {
  for await (const record of readTopic(kafka, topics.deadLetters, { since })) {
    const letter = parseDeadLetter(record);
    if (letter?.original.topic !== topics.input || !letter.cause.toLowerCase().includes(cause.toLowerCase())) continue;
    const group = groupOfLetter(letter);
    if ((kind ?? group.kind) === group.kind && (fromSource ?? group.source) === group.source) yield letter;
  }
}

/** `nameless`: with no key and no readable id, nothing shows that it is the newest crawl. `gone`: only an excerpt is left. */
export type ReplayOutcome = ResendOutcome | 'nameless' | 'gone';

export interface ReplayOptions extends LetterFilter {
  pipeline: string;
  topics: Topics;
  readInput: InputReader;
  dryRun: boolean;
}

/** Puts the letters' original messages back on the input topic, unless a newer crawl has come since. */
export async function replayDeadLetters(
  kafka: KafkaClient,
  options: ReplayOptions,
): Promise<Record<ReplayOutcome, number>> {
  const left = { nameless: new Set<string>(), gone: new Set<string>() };

  async function* originals(): AsyncGenerator<Resendable> {
    for await (const letter of readDeadLetters(kafka, options.topics, options)) {
      const { topic, partition, offset } = letter.original;
      const original = letter.cutFrom === undefined ? letter.original : await fromInputTopic(kafka, letter.original);
      const pairs = original ? (await options.readInput(original)).pairs : [];
      if (!original) left.gone.add(`${partition}:${offset}`);
      else if (pairs.length === 0 && original.key === null) left.nameless.add(`${partition}:${offset}`);
      else yield { ...original, origin: { topic, partition, offset }, pairs };
    }
  }

  const counts = await resend(kafka, options, originals);
  return { ...counts, nameless: left.nameless.size, gone: left.gone.size };
}

async function fromInputTopic(kafka: KafkaClient, wanted: KafkaRecord): Promise<KafkaRecord | undefined> {
  for await (const record of readTopic(kafka, wanted.topic, { from: new Map([[wanted.partition, wanted.offset]]) })) {
    return record.offset === wanted.offset ? record : undefined;
  }
  return undefined;
}
