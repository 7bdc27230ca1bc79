import { randomBytes } from 'node:crypto';
import { startKafka } from './kafka-server.js';
import { startRedis } from './redis-server.js';

export interface Services {
  /** `host:port`, as `--brokers` takes it. */
  brokers: string;
  /** As `--redis` takes it. */
  redis: string;
  stop(): Promise<void>;
}

/** For scripts: the servers that L2GA_TEST_KAFKA and L2GA_TEST_REDIS name, or else new ones. */
export async function startServices(): Promise<Services> {
  const { L2GA_TEST_KAFKA, L2GA_TEST_REDIS } = process.env;
  const redis = L2GA_TEST_REDIS ? undefined : await startRedis();
  const kafka = L2GA_TEST_KAFKA ? undefined : await startKafka();
  return {
    brokers: kafka?.brokers ?? L2GA_TEST_KAFKA!,
    redis: redis?.url ?? L2GA_TEST_REDIS!,
    stop: async () => void (await Promise.all([kafka?.stop(), redis?.stop()])),
  };
}

export async function shared(service: 'kafka' | 'redis' | 'model'): Promise<string> {
  const response = await fetch(`${process.env.TEST_SERVICES_URL}/${service}`);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** For tests: `host:port` of the broker that the whole run shares. */
export async function testBrokers(): Promise<string> {
  return process.env.L2GA_TEST_KAFKA || shared('kafka');
}

/** For tests: the URL of the Redis that the whole run shares. */
export async function testRedis(): Promise<string> {
  return process.env.L2GA_TEST_REDIS || shared('redis');
}

/** A pipeline name that no other test uses. */
export function uniquePipeline(): string {
  return `test-${randomBytes(5).toString('hex')}`;
}
