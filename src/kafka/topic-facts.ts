import type { Cluster } from 'kafkajs';
import { internal, type BrokerPool } from './kafkajs-internals.js';

/** What Kafka 2.8 and later say of a topic. */
export interface TopicFacts {
  /** A topic that is deleted and made again has the same name, and another id. */
  id?: string;
  /** By its ACLs. */
  mayRead?: boolean;
  mayWrite?: boolean;
}

interface Encoder {
  writeInt8(value: number): Encoder;
  writeBuffer(bytes: Buffer): Encoder;
  writeUVarInt(value: number): Encoder;
  writeUVarIntString(value: string): Encoder;
}

interface Decoder {
  forward(bytes: number): void;
  readInt16(): number;
  readInt32(): number;
  readBytes(count: number): Buffer;
  readUVarInt(): number;
  readUVarIntString(): string | null;
  readUVarIntArray(readItem: () => unknown): unknown[];
}

const METADATA = { apiKey: 3, apiVersion: 10, apiName: 'Metadata' };
const ID_BYTES = 16;
const NO_TAGS = 0;
/** Bits of a topic's authorised operations. */
const [READ, WRITE] = [1 << 3, 1 << 4];

/** kafkajs speaks the Metadata request up to version 6, and these came later. Empty if the broker can't tell. */
export async function topicFacts(cluster: Cluster, topic: string): Promise<TopicFacts> {
  const broker = await (cluster as unknown as { brokerPool: BrokerPool }).brokerPool.findConnectedBroker();
  if (broker.versions[METADATA.apiKey].maxVersion < METADATA.apiVersion) return {};
  return broker.connectionPool.send({
    request: { ...METADATA, encode: () => Promise.resolve(encodeRequest(topic)) },
    response: { decode: decodeResponse, parse: (facts) => facts },
  });
}

function encodeRequest(topic: string): Encoder {
  const body = new (internal<new () => Encoder>('protocol/encoder'))().writeUVarInt(NO_TAGS);
  // One topic, by its name. A list's length is written plus one.
  body.writeUVarInt(2).writeBuffer(Buffer.alloc(ID_BYTES)).writeUVarIntString(topic).writeUVarInt(NO_TAGS);
  // Create nothing, and give the topic's authorised operations but not the cluster's.
  return body.writeInt8(0).writeInt8(0).writeInt8(1).writeUVarInt(NO_TAGS);
}

function decodeResponse(bytes: Buffer): TopicFacts {
  const body = new (internal<new (bytes: Buffer) => Decoder>('protocol/decoder'))(bytes);
  const skipTags = (): void => {
    for (let left = body.readUVarInt(); left > 0; left--) {
      body.readUVarInt();
      body.forward(body.readUVarInt());
    }
  };
  skipTags();
  body.forward(4); // Throttle time.
  body.readUVarIntArray(() => {
    body.forward(4); // A broker's id, host, port and rack.
    body.readUVarIntString();
    body.forward(4);
    body.readUVarIntString();
    skipTags();
  });
  body.readUVarIntString(); // The cluster's id.
  body.forward(4); // The controller's.
  body.readUVarInt(); // The number of topics.
  const errorCode = body.readInt16();
  if (errorCode !== 0) {
    throw internal<{ createErrorFromCode(code: number): Error }>('protocol/error').createErrorFromCode(errorCode);
  }
  body.readUVarIntString(); // Its name.
  const id = body.readBytes(ID_BYTES);
  body.forward(1); // Whether it is internal.
  body.readUVarIntArray(() => {
    body.forward(2 + 4 + 4 + 4); // A partition's error, number, leader and epoch, then three lists of replicas.
    for (let list = 0; list < 3; list++) body.readUVarIntArray(() => body.forward(4));
    skipTags();
  });
  const operations = body.readInt32();
  // Zeros stand for no id, and a negative number for operations that were not looked up.
  const rights = operations >= 0 && { mayRead: (operations & READ) > 0, mayWrite: (operations & WRITE) > 0 };
  return { id: id.some(Boolean) ? id.toString('base64url') : undefined, ...rights };
}
