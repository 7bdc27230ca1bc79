import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Gauge, Registry } from 'prom-client';
import { expect, onTestFinished, test } from 'vitest';
import { serveHealth } from '../../src/metrics/health-server.js';
import type { Logger } from '../../src/util/logger.js';

test('answers each probe, also one that sends no Host header', async () => {
  const registry = new Registry();
  new Gauge({ name: 'answer', help: 'A gauge', registers: [registry] }).set(42);
  let port = 0;
  const log = { info: (fields: { port: number }) => (port = fields.port) } as unknown as Logger;
  const health = { registry, whyUnready: () => 'No model', whyDead: () => undefined };
  onTestFinished(await serveHealth(health, { host: '127.0.0.1', port: 0 }, log));
  const get = async (path: string) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`);
    return [response.status, response.headers.get('content-type'), await response.text()];
  };

  expect(await get('/healthz?from=probe')).toEqual([200, expect.stringContaining('text/plain'), 'ok\n']);
  expect(await get('/readyz')).toEqual([503, expect.stringContaining('text/plain'), 'No model\n']);
  expect(await get('/metrics')).toEqual([200, registry.contentType, expect.stringContaining('answer 42')]);
  expect((await get('/other'))[0]).toBe(404);

  const socket = connect(port, '127.0.0.1');
  socket.write('OPTIONS /healthz HTTP/1.0\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 200/);
});
