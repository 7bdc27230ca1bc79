import { BlockList, isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { L2gaError } from '../../util/error.js';

const SHORTEST_TOKEN = 16;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  return host === 'localhost' || LOOPBACK.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

/** Throws unless it is safe to listen on `host` with this token. */
export function checkExposure(host: string, token: string | undefined): void {
  if (token === undefined && !isLoopback(host)) {
    throw new L2gaError('usage', `Others can reach ${host}, so the dashboard needs --token or --token-file there`);
  }
  if (token !== undefined && (token.length < SHORTEST_TOKEN || !/^[!-~]+$/.test(token))) {
    throw new L2gaError('usage', `The token must be at least ${SHORTEST_TOKEN} ASCII characters, with no spaces`);
  }
}

/**
 * The token travels in a header and never in a cookie, so no other site's request carries it. With no token, the
 * request must name a loopback host, or a site could point its own name at 127.0.0.1 and read the answers.
 */
export function guard(token: string | undefined): MiddlewareHandler {
  return async (context, next) => {
    const { req: request } = context;
    const url = new URL(request.url);
    if (token !== undefined) {
      if (await timingSafeEqual(request.header('authorization') ?? '', `Bearer ${token}`)) return next();
      return context.json({ error: 'This dashboard needs its token' }, 401, { 'WWW-Authenticate': 'Bearer' });
    }
    if (!isLoopback(url.hostname)) {
      return context.json({ error: 'Under any name but localhost, the dashboard needs --token' }, 403);
    }
    if ((request.header('origin') ?? url.origin) !== url.origin) {
      return context.json({ error: 'Requests from other sites are refused' }, 403);
    }
    return next();
  };
}
