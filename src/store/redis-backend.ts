import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { redisKey } from './redis.js';
import type { StoreBackend } from './backend.js';

// ioredis resends a command whose answer was lost, so finding our own token in place is a success too.
const SWAP = `
  local revision, token = unpack(redis.call('HMGET', KEYS[1], 'revision', 'token'))
  if token == ARGV[3] then return 1 end
  if (revision or '0') ~= ARGV[1] then return 0 end
  redis.call('HSET', KEYS[1], 'revision', ARGV[1] + 1, 'text', ARGV[2], 'token', ARGV[3])
  return 1`;

export function redisBackend(redis: Redis, pipeline: string): StoreBackend {
  const index = redisKey(pipeline, 'models', 'ledger');
  const file = (name: string): string => redisKey(pipeline, 'models', 'file', name);
  return {
    place: `Redis (pipeline ${pipeline})`,
    async readIndex() {
      const [revision, text] = await redis.hmget(index, 'revision', 'text');
      return { revision: Number(revision), text };
    },
    swapIndex: async (revision, text) => (await redis.eval(SWAP, 1, index, revision, text, randomUUID())) === 1,
    putFile: async (name, bytes) => void (await redis.set(file(name), bytes)),
    getFile: (name) => redis.getBuffer(file(name)),
    deleteFile: async (name) => void (await redis.unlink(file(name))),
  };
}
