import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { L2gaError, messageOf } from '../../util/error.js';

export function serverOf(app: Hono): Server {
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  return createServer((request, response) => void answer(request, response));
}

/** Gives the page's address. */
export async function listen(server: Server, { host, port }: { host: string; port: number }): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new L2gaError('listen', `Cannot listen on --host ${host} --port ${port}: ${messageOf(error)}`, {
      cause: error,
    });
  });
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
}
