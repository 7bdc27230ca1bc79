import { readFileSync } from 'node:fs';
import type { Mechanism } from 'kafkajs';
import { L2gaError, messageOf } from '../util/error.js';

const LENGTH_BYTES = 4;

/**
 * SASL OAUTHBEARER (RFC 7628). The file is read for each login, since whatever issues the token renews it. kafkajs's
 * own version takes the broker's refusal for success, and then reports only a closed connection.
 */
export function bearerLogin(tokenFile: string, extensions: Record<string, string> = {}): Mechanism {
  readToken(tokenFile);
  const extensionFields = Object.entries(extensions).map(([name, value]) => `${name}=${value}\x01`);
  return {
    mechanism: 'oauthbearer',
    authenticationProvider: ({ saslAuthenticate }) => ({
      async authenticate(): Promise<void> {
        const message = Buffer.from(`n,,\x01auth=Bearer ${readToken(tokenFile)}\x01${extensionFields.join('')}\x01`);
        const length = Buffer.alloc(LENGTH_BYTES);
        length.writeInt32BE(message.length);
        const refusal = await saslAuthenticate<string>({
          request: { encode: () => Buffer.concat([length, message]) },
          response: { decode: (bytes) => bytes.subarray(LENGTH_BYTES), parse: String },
        });
        if (refusal) throw new L2gaError('denied', `Kafka refused the token in ${tokenFile}: ${refusal}`);
      },
    }),
  };
}

function readToken(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new L2gaError('usage', `Cannot read --sasl-token-file: ${messageOf(error)}`);
  }
}
