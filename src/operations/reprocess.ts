import { withAdmin } from '../kafka/admin.js';
import type { KafkaClient } from '../kafka/client.js';
import { originalOf } from './crawl-history.js';
import { readRefined } from '../kafka/pairs.js';
import { resend, type Resendable, type ResendOptions, type ResendOutcome } from './resend.js';
import type { RefinedRecord } from '../pair/finding.js';

/** A record must meet every condition that is given. Times are milliseconds since 1970, compared with `cleanedAt`. */
export interface RecordFilter {
  since?: number;
  until?: number;
  sources?: string[];
  /** Versions, or starts of them. */
  modelVersions?: string[];
}

export type Reprocessed = Record<ResendOutcome, number> & {
  /** Input topics other than ours that chosen records came from. Those records were left alone. */
  otherTopics: string[];
  /** Whether some were left because the input topic has been made again since, so that no offset tells what is newer. */
  hasEarlierTopic: boolean;
};

/** Sends the original pairs of the chosen refined records to the workers again. */
export async function reprocess(
  kafka: KafkaClient,
  choice: RecordFilter,
  options: ResendOptions<Resendable>,
): Promise<Reprocessed> {
  const otherTopics = new Set<string>();
  let hasEarlierTopic = false;
  const { id } = await withAdmin(kafka, (admin) => admin.facts(options.topics.input));

  async function* chosen(): AsyncGenerator<Resendable> {
    for await (const { record, refined, originTopicId = id } of readRefined(kafka, options.topics.refined)) {
      if (!refined || !isChosen(refined, choice)) continue;
      const { origin } = refined;
      if (origin.topic !== options.topics.input) otherTopics.add(origin.topic);
      else if (originTopicId !== id) hasEarlierTopic = true;
      else yield { ...record, origin, value: null, pairs: [originalOf(refined)] };
    }
  }

  return { ...(await resend(kafka, options, chosen)), otherTopics: [...otherTopics], hasEarlierTopic };
}

function isChosen({ cleanedAt, source = '', modelVersion }: RefinedRecord, choice: RecordFilter): boolean {
  const { since = -Infinity, until = Infinity, sources, modelVersions } = choice;
  const time = Date.parse(cleanedAt);
  return (
    time >= since &&
    time < until &&
    (sources?.includes(source) ?? true) &&
    (modelVersions?.some((version) => modelVersion.startsWith(version)) ?? true)
  );
}
