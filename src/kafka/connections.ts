import { connect as connectTcp, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import kafkajs, { type ISocketFactoryArgs, type Kafka, type RequestTimeoutEvent } from 'kafkajs';
import { L2gaError } from '../util/error.js';
import type { KafkaClient } from './client.js';

interface KafkajsUser {
  events: { REQUEST_TIMEOUT: string };
  on(event: never, listener: (event: RequestTimeoutEvent) => void): unknown;
}

/**
 * The sockets of one consumer, producer or admin, which end together. kafkajs's own `disconnect` waits for answers that
 * may never come, and its retries then connect again. It also goes on asking a broker that has stopped answering, so
 * the first request that times out ends them all, and their owner starts afresh with the cluster as it then is.
 */
export class Connections {
  readonly kafkajs: Kafka;
  readonly #sockets = new Set<Socket>();
  readonly #waiting = new Set<(error: Error) => void>();
  #closedBy?: L2gaError;

  constructor(private readonly kafka: KafkaClient) {
    const { config, seeds } = kafka;
    this.kafkajs = new kafkajs.Kafka({ ...config, brokers: [...seeds], socketFactory: (to) => this.#open(to) });
  }

  /** Call it on whatever is made from `kafkajs`. */
  watch<T extends KafkajsUser>(user: T): T {
    user.on(user.events.REQUEST_TIMEOUT as never, ({ payload: { broker, apiName } }) => {
      this.#tryLast(broker);
      this.close(`The Kafka broker at ${broker} did not answer a ${apiName} request in time`);
    });
    return user;
  }

  /** As `work`, but rejects as soon as the connections are closed. */
  whileOpen<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      void work.then(resolve, reject).finally(() => this.#waiting.delete(reject));
      if (this.#closedBy) reject(this.#closedBy);
    });
  }

  close(reason = `The connections to Kafka at ${this.kafka.address} were closed`): void {
    const error = (this.#closedBy ??= new L2gaError('unavailable', reason));
    for (const reject of this.#waiting) reject(error);
    for (const socket of this.#sockets) socket.destroy(error);
  }

  #open({ host, port, ssl, onConnect }: ISocketFactoryArgs): Socket {
    if (this.#closedBy) throw this.#closedBy;
    const servername = isIP(host) ? undefined : host;
    const socket = ssl ? connectTls({ host, port, servername, ...ssl }, onConnect) : connectTcp(port, host, onConnect);
    this.#sockets.add(socket);
    return socket.setKeepAlive(true, 60_000).once('close', () => {
      this.#sockets.delete(socket);
      if (socket.bytesRead === 0) this.#tryLast(`${host}:${port}`);
    });
  }

  /** Otherwise each new connection would begin by waiting for the same silent broker. */
  #tryLast(broker: string): void {
    const { seeds } = this.kafka;
    if (seeds.includes(broker)) seeds.push(...seeds.splice(seeds.indexOf(broker), 1));
  }
}
