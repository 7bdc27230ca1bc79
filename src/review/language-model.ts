// One question to an OpenAI-compatible endpoint.
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { L2gaError, messageOf } from '../util/error.js';
import { decisionIn, INSTRUCTIONS, REPLY_SCHEMA } from './prompt.js';

export interface Endpoint {
  url: string;
  model: string;
  key?: string;
  timeoutMs: number;
}

/** `failed`: the question may have been paid for, and gave no answer. */
export type Reply = { tokens: number } & ({ decision: 'accepted' | 'rejected' | 'unsure' } | { failed: string });

const ATTEMPTS = 6;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;
/** Room for a model that reasons before it answers. */
const REPLY_TOKENS = 2000;
/** The request never reached the server. After any other broken connection, it may have been carried out. */
const UNSENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'];

export class LanguageModel {
  readonly #client: OpenAI;
  #takesSchema = true;
  /** A rate limit holds back every question that is under way, not only the one that met it. */
  #pausedUntil = 0;

  constructor(readonly endpoint: Endpoint) {
    // The client's own retries would send a question again after a time-out, and so pay for it twice. Nor may it take
    // a key from OPENAI_API_KEY, which is not meant for whatever host --ask names.
    this.#client = new OpenAI({
      ...{ baseURL: endpoint.url, timeout: endpoint.timeoutMs, maxRetries: 0 },
      ...{ apiKey: endpoint.key ?? 'none', organization: null, project: null },
    });
  }

  /** Throws only if the endpoint refused the question, which then cost nothing. */
  async ask(question: string): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      await sleep(Math.max(0, this.#pausedUntil - Date.now()));
      const hadSchema = this.#takesSchema;
      try {
        return await this.#send(question, hadSchema);
      } catch (error) {
        const { status, headers } =
          error instanceof APIError ? (error as APIError) : { status: undefined, headers: undefined };
        const isUnsent = error instanceof APIConnectionError && causesOf(error).some((code) => UNSENT.includes(code));
        if (status === 400 || status === 413 || status === 422) {
          // Not every server takes a schema. If it wasn't that, the fault is this question's own, such as its length.
          if (!hadSchema || !/response_format|schema|grammar/i.test(messageOf(error)))
            return { failed: messageOf(error), tokens: 0 };
          this.#takesSchema = false;
          continue;
        }
        // A gateway that timed out may have passed the question on.
        if ((status === undefined && !isUnsent) || status === 504) {
          const isLate = error instanceof APIConnectionTimeoutError || (error as Error).name === 'AbortError';
          return { failed: isLate ? 'it timed out (--ask-timeout)' : messageOf(error), tokens: 0 };
        }
        const wait = waitAskedIn(headers) ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
        const mayPass = status === 429 || (status ?? 0) >= 500;
        if (!mayPass || attempt === ATTEMPTS || wait > LONGEST_WAIT_MS) throw this.#refusal(error, status);
        this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + wait);
      }
    }
  }

  async #send(question: string, withSchema: boolean): Promise<Reply> {
    const schema = { name: 'answer', strict: true, schema: REPLY_SCHEMA };
    const deadline = AbortSignal.timeout(this.endpoint.timeoutMs + 100);
    const completion: Partial<OpenAI.ChatCompletion> | null = await this.#client.chat.completions.create(
      {
        model: this.endpoint.model,
        messages: [
          { role: 'system', content: INSTRUCTIONS },
          { role: 'user', content: question },
        ],
        max_completion_tokens: REPLY_TOKENS,
        ...(withSchema && { response_format: { type: 'json_schema', json_schema: schema } }),
      },
      // The client's time-out ends when the headers come, and this one covers the body.
      { signal: deadline },
    );
    const content = completion?.choices?.[0]?.message?.content;
    const [decision, tokens] = [decisionIn(content), Number(completion?.usage?.total_tokens) || 0];
    return decision
      ? { decision, tokens }
      : { failed: `the reply was ${JSON.stringify(content ?? null).slice(0, 80)}`, tokens };
  }

  #refusal(cause: unknown, status: number | undefined): L2gaError {
    const { url, key } = this.endpoint;
    const hint =
      status === 401 || status === 403
        ? 'Give its key in L2GA_ASK_KEY'
        : status === 404
          ? 'Check --ask-model, and that --ask ends as the API does, often in /v1'
          : 'Run the command again later';
    const message = `${url} does not answer: ${[messageOf(cause), ...causesOf(cause)].join(' ').replace(/\.$/, '')}. ${hint}`;
    return new L2gaError('refused', key ? message.replaceAll(key, '***') : message, { cause });
  }
}

/** The system's error codes under an error. */
function causesOf(error: unknown): string[] {
  const { cause } = (error ?? {}) as Error;
  const code = (cause as NodeJS.ErrnoException | undefined)?.code;
  return cause ? [...(typeof code === 'string' ? [code] : []), ...causesOf(cause)] : [];
}

/** In milliseconds. `Retry-After` is seconds or a date. */
function waitAskedIn(headers: Headers | undefined): number | undefined {
  const given = headers?.get('retry-after');
  const wait = given ? (Number.isNaN(Number(given)) ? Date.parse(given) - Date.now() : 1000 * Number(given)) : NaN;
  return wait >= 0 ? wait : undefined;
}
