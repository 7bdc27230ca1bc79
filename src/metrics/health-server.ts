import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Registry } from 'prom-client';
import { L2gaError, messageOf } from '../util/error.js';
import type { Logger } from '../util/logger.js';

export interface Health {
  registry: Registry;
  /** Why the service can't do its job now, or undefined if it can. */
  whyUnready(): string | undefined;
  /** Why the process should be replaced, if it should. */
  whyDead(): string | undefined;
}

export interface HealthAddress {
  host: string;
  /** 0 is any free port. With none, nothing is served. */
  port?: number;
}

/** Answers `/healthz`, `/readyz` and `/metrics`, and is false for any other path. */
function answerHealth(health: Health, url: string, response: ServerResponse): boolean {
  const answer = (status: number, body: string, type = 'text/plain; charset=utf-8'): void =>
    void response.writeHead(status, { 'content-type': type, 'x-content-type-options': 'nosniff' }).end(body);
  switch (url.split('?')[0]) {
    case '/healthz': {
      const problem = health.whyDead();
      answer(problem ? 503 : 200, `${problem ?? 'ok'}\n`);
      return true;
    }
    case '/readyz': {
      const problem = health.whyUnready();
      answer(problem ? 503 : 200, `${problem ?? 'ready'}\n`);
      return true;
    }
    case '/metrics':
      health.registry.metrics().then(
        (text) => answer(200, text, health.registry.contentType),
        (error) => answer(500, `${messageOf(error)}\n`),
      );
      return true;
    default:
      return false;
  }
}

/** Serves them on a port of their own, and gives the function that stops it. */
export async function serveHealth(health: Health, { host, port }: HealthAddress, log: Logger): Promise<() => void> {
  if (port === undefined) return () => {};
  const server = createServer((request, response) => {
    if (!answerHealth(health, request.url ?? '', response)) response.writeHead(404).end();
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new L2gaError('health', `Cannot listen on --health-port ${port}: ${messageOf(error)}`);
  });
  log.info({ host, port: (server.address() as AddressInfo).port }, 'Serving /healthz, /readyz and /metrics');
  return () => server.close().closeAllConnections();
}
