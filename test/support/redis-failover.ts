import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { connectRedis } from '../../src/store/redis.js';
import { type RedisServer, startRedis } from './redis-server.js';
import { until } from './service-process.js';

const portOf = ({ url }: RedisServer) => Number(new URL(url).port);

async function call({ url }: RedisServer, command: string, ...args: (string | number)[]) {
  const redis = await connectRedis({ url });
  return String(await redis.call(command, ...args).finally(() => redis.disconnect()));
}

/**
 * A primary and its replica behind one address, as hosted Redis has them. After a failover the address leads to the
 * other server, and connections that are open stay where they were.
 */
export async function startRedisPair() {
  const start = () => startRedis(['--repl-diskless-sync-delay', '0']);
  let [primary, replica] = await Promise.all([start(), start()]);
  await call(replica, 'REPLICAOF', '127.0.0.1', portOf(primary));
  const address = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: portOf(primary), host: '127.0.0.1', noDelay: true });
    client.pipe(server).pipe(client);
    for (const socket of [client, server]) {
      socket.on('error', () => {}).on('close', () => [client, server].forEach((each) => each.destroy()));
    }
  }).listen(0, '127.0.0.1');
  await once(address, 'listening');

  return {
    url: `redis://127.0.0.1:${(address.address() as AddressInfo).port}`,
    primary: () => primary,
    async failOver() {
      const says = (text: string) => async () => (await call(primary, 'INFO', 'replication')).includes(text);
      await until('the replica to be in sync', says('state=online'));
      await call(primary, 'FAILOVER');
      await until('the primary to step down', says('master_failover_state:no-failover'));
      [primary, replica] = [replica, primary];
    },
    async stop() {
      address.close();
      await Promise.all([primary.stop(), replica.stop()]);
    },
  };
}
export type RedisPair = Awaited<ReturnType<typeof startRedisPair>>;
