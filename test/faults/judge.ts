import type { Topics } from '../../src/kafka/names.js';
import type { JavaRecord } from '../support/java-client.js';

export interface Audit {
  inputs: number;
  deadLetters: number;
  lost: number;
  duplicates: number;
  /** In the wrong topic, under the wrong key, or with other content than the input's. */
  wrong: number;
  /** First written after a later input of the same key. */
  outOfOrder: number;
}

/** Follows one pipeline's three topics through another client's eyes. An input with a `bad` header must be a dead letter. */
export class Judge {
  /** The longest that an input has waited for its output, since this was last set to 0. */
  longestWaitMs = 0;
  readonly #records: JavaRecord[] = [];
  /** When each input was seen, by its place, until its output is. */
  readonly #waiting = new Map<string, number>();
  readonly #answered = new Set<string>();
  readonly #lastInputAt = new Map<string, number>();

  constructor(private readonly topics: Topics) {}

  see(record: JavaRecord): void {
    if (!Object.values(this.topics).includes(record.topic)) return;
    this.#records.push(record);
    const [place, now] = [this.#originOf(record), Date.now()];
    if (record.topic === this.topics.input) {
      this.#lastInputAt.set(record.partition, now);
      if (!this.#answered.has(place)) this.#waiting.set(place, now);
    } else {
      this.longestWaitMs = Math.max(this.longestWaitMs, now - (this.#waiting.get(place) ?? now));
      this.#waiting.delete(place);
      this.#answered.add(place);
    }
  }

  /** When the last partition to get a new input after `time` got it, if all have. */
  fedSince(time: number, partitions: number): number | undefined {
    const times = [...this.#lastInputAt.values()];
    return times.length === partitions && Math.min(...times) > time ? Math.max(...times) : undefined;
  }

  /** The places of the inputs that were seen by `time`, and have no output yet. */
  unanswered(time: number): string[] {
    return [...this.#waiting].filter(([, seenAt]) => seenAt <= time).map(([place]) => place);
  }

  /** Of the good inputs. */
  distinctKeys(): number {
    return new Set(this.#of(this.topics.input).flatMap(({ key, headers }) => (headers.bad ? [] : [key]))).size;
  }

  audit(): Audit {
    const inputs = new Map(this.#of(this.topics.input).map((input) => [this.#originOf(input), input]));
    const result = { inputs: inputs.size, deadLetters: 0, lost: 0, duplicates: 0, wrong: 0, outOfOrder: 0 };
    const seen = new Set<JavaRecord>();
    const lastOffsets = new Map<string, number>();

    const account = (output: JavaRecord, matches: (input: JavaRecord) => boolean): JavaRecord | undefined => {
      const input = inputs.get(this.#originOf(output));
      if (!input || input.key !== output.key || !matches(input)) result.wrong++;
      else if (seen.has(input)) result.duplicates++;
      else return (seen.add(input), input);
    };

    for (const output of this.#of(this.topics.refined)) {
      const { text } = JSON.parse(output.value);
      const input = account(output, (input) => !input.headers.bad && JSON.parse(input.value).text === text);
      if (!input) continue;
      if (Number(input.offset) < (lastOffsets.get(input.key) ?? -1)) result.outOfOrder++;
      lastOffsets.set(input.key, Number(input.offset));
    }
    for (const letter of this.#of(this.topics.deadLetters)) {
      if (account(letter, (input) => !!input.headers.bad && input.value === letter.value)) result.deadLetters++;
    }
    return { ...result, lost: inputs.size - seen.size };
  }

  #of(topic: string): JavaRecord[] {
    return this.#records.filter((record) => record.topic === topic);
  }

  #originOf(record: JavaRecord): string {
    const { topic, value, headers } = record;
    if (topic === this.topics.deadLetters) {
      return `${headers['__connect.errors.partition']}:${headers['__connect.errors.offset']}`;
    }
    const { partition, offset } = topic === this.topics.input ? record : JSON.parse(value).origin;
    return `${partition}:${offset}`;
  }
}
