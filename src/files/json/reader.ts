import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { parseJson } from '../../codec/parse-json.js';
import { L2gaError, messageOf } from '../../util/error.js';
import { LIMITS } from '../../pair/limits.js';
import { between, type Message } from '../input.js';
import { FILE_LIMITS, tooLarge } from '../limits.js';

/** A bad line costs only itself. With `isWhole`, the messages' contents add up to the text. */
export async function* jsonLines(text: AsyncIterable<string>, isWhole = false): AsyncGenerator<Message[]> {
  const filler = (content: string): Message[] => (isWhole && content !== '' ? [between(content)] : []);
  let number = 0;
  const messagesOf = (line: string, end: string): Message[] => {
    const place = `line ${++number}`;
    if (line.trim() === '') return filler(line + end);
    const content = isWhole ? line + end : undefined;
    if (line.length > LIMITS.recordBytes) {
      const error = `the line is longer than ${LIMITS.recordBytes / 2 ** 20} MiB`;
      return [{ place, raw: line.slice(0, 1000), content, error }];
    }
    try {
      // Joined files have a byte-order mark where each began, and `trim` takes it off.
      return [{ place, raw: line, content, value: parseJson(line.trim()) }];
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return [{ place, raw: line, content, error: `not valid JSON: ${error.message}` }];
    }
  };

  let line = '';
  let [endedWithCr, isRefused] = [false, false];
  for await (const chunk of text) {
    const carried = endedWithCr && chunk[0] === '\n' ? '\n' : '';
    if (chunk !== '') endedWithCr = chunk.endsWith('\r');
    // The parts alternate between a line and its line end, and the last line is unfinished.
    const parts = chunk.slice(carried.length).split(/(\r\n|\n|\r)/);
    const messages = filler(carried);
    for (let index = 0; index < parts.length; index += 2) {
      const [part, end = ''] = [parts[index], parts.at(index + 1)];
      if (isRefused) messages.push(...filler(part + end));
      else if ((line += part).length > LIMITS.recordBytes || end !== '') {
        messages.push(...messagesOf(line, end));
        [line, isRefused] = ['', true];
      }
      if (end !== '') isRefused = false;
    }
    yield messages;
  }
  yield messagesOf(line, '');
}

class ExactTokenizer extends Tokenizer {
  /** As `parseJson` does, keeps the digits of an integer too long for a double. */
  protected override parseNumber(digits: string): number {
    return (/^-?\d{16,}$/.test(digits) ? digits : Number(digits)) as number;
  }
}

/** The elements of a list, one at a time in flat memory, or else whole documents. A syntax error ends the file. */
export async function* jsonDocuments(
  text: AsyncIterable<string>,
  isList: boolean,
  isWhole = false,
): AsyncGenerator<Message[]> {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ paths: [isList ? '$.*' : '$'], keepStack: false, separator: '' });
  const noun = isList ? 'record' : 'document';
  let messages: Message[] = [];
  /** The text since the last value. The parser is fed up to one bracket at a time, so this ends with the bracket being handled. */
  let unread = '';
  let [line, records, depth, start] = [1, 0, 0, 0];
  tokenizer.onToken = (token) => {
    const opens = token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET;
    if (opens && depth++ === (isList ? 1 : 0)) start = unread.length - 1;
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > FILE_LIMITS.depth) throw new Error(`it is nested more than ${FILE_LIMITS.depth} deep`);
    parser.write(token);
  };
  parser.onValue = ({ value }) => {
    const place = `${noun} ${++records}`;
    // A number or a string is no product, and its text is left to what comes next.
    const [lead, content] =
      typeof value === 'object' && value ? [unread.slice(0, start), unread.slice(start)] : ['', ''];
    if (content !== '') unread = '';
    messages.push(...(isWhole ? [between(lead), { place, value, content }] : [{ place, value }]));
  };
  const step = (action: () => void): void => {
    try {
      action();
    } catch (cause) {
      // The parser's positions and states mean nothing to the reader of the file.
      const problem = messageOf(cause).replace(/ (at chunk position|in state) .*/, '');
      throw new L2gaError('bad-input', `line ${line} is not valid JSON: ${problem}`, { cause });
    }
  };

  for await (const chunk of text) {
    for (const piece of chunk.split(/(?<=[\n{}[\]])/)) {
      unread += piece;
      step(() => tokenizer.write(piece));
      if (piece.endsWith('\n')) line++;
    }
    if (unread.length > FILE_LIMITS.jsonValueBytes)
      throw tooLarge(
        `${noun} ${records + 1}`,
        FILE_LIMITS.jsonValueBytes,
        'Save the products as a list, or as JSON Lines',
      );
    yield messages;
    messages = [];
  }
  step(() => tokenizer.end());
  step(() => parser.end());
  yield isWhole ? [...messages, between(unread)] : messages;
}
