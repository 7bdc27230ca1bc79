import type { Redis } from 'ioredis';
import { ModelStore } from '../store/model-store.js';
import { connectRedis } from '../store/redis.js';
import type { ValuesOf } from './setting.js';
import { redisOf, type modelStoreSettings, type redisSettings } from './settings/services.js';

export type StoreValues = ValuesOf<typeof redisSettings & typeof modelStoreSettings>;

export async function withRedis<T>(
  values: ValuesOf<typeof redisSettings>,
  use: (redis: Redis) => Promise<T>,
): Promise<T> {
  const redis = await connectRedis(redisOf(values));
  return use(redis).finally(() => redis.disconnect());
}

/** A store in a folder needs no Redis. */
export function withModelStore<T>(values: StoreValues, use: (store: ModelStore) => Promise<T>): Promise<T> {
  const open = (redis?: Redis): Promise<T> => use(ModelStore.open(values, redis));
  return values.modelStore ? open() : withRedis(values, open);
}
