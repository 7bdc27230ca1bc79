import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { type KafkaServer, startKafka } from './kafka-server.js';
import { type RedisServer, startRedis } from './redis-server.js';

const TRAIN = ['--import=tsx', '--eval', "import('./test/support/sample-model.ts').then((m) => m.trainSampleModel())"];

/** Test files run in processes of their own. They ask here for a server or the sample model, so that each is made once. */
export default async function setup() {
  let kafka: Promise<KafkaServer> | undefined;
  let redis: Promise<RedisServer> | undefined;
  let training: Promise<unknown> | undefined;
  const desk = createServer(async (request, response) => {
    try {
      if (request.url === '/kafka') response.end((await (kafka ??= startKafka())).brokers);
      else if (request.url === '/redis') response.end((await (redis ??= startRedis())).url);
      else {
        await (training ??= promisify(execFile)(process.execPath, TRAIN).finally(() => (training = undefined)));
        response.end();
      }
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  }).listen(0, '127.0.0.1');
  await once(desk, 'listening');
  process.env.TEST_SERVICES_URL = `http://127.0.0.1:${(desk.address() as AddressInfo).port}`;

  return async () => {
    desk.close();
    await Promise.allSettled([kafka, redis].map(async (server) => (await server)?.stop()));
  };
}
