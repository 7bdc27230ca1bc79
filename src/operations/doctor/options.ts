import type { MessageFormat } from '../../codec/formats.js';
import type { TopicLayout } from '../../kafka/admin.js';
import type { KafkaClient } from '../../kafka/client.js';
import type { Topics } from '../../kafka/names.js';
import type { InputOptions } from '../../kafka/pairs.js';
import type { Guarantee } from '../../worker/delivery.js';

export interface KafkaCheckOptions {
  kafka: KafkaClient;
  pipeline: string;
  topics: Topics;
  createTopics?: TopicLayout;
  guarantee: Guarantee;
  sessionTimeoutMs: number;
  input: InputOptions;
  outputFormat: MessageFormat;
  /** How many input records to show. */
  limit: number;
}
