import type { Layout } from '../mapping/layout.js';
import { MessageMapper } from '../mapping/map-message.js';
import type { Pair } from '../pair/pair.js';
import type { Entry, Message, Messages, ReaderContext, ReadListeners, ReadOptions, Rejection } from './input.js';
import { FORMAT_NAMES, openFile } from './open-file.js';
import { nameOf, readFailure } from './read-failure.js';

export type { ReadListeners, ReadOptions, Rejection };

/** The pairs of files of any format, in order. `-` is stdin. A bad record goes to `onReject`, and a bad file throws. */
export async function* readPairs(paths: readonly string[], options: ReadOptions & ReadListeners): AsyncGenerator<Pair> {
  for await (const entries of readEntries(paths, options)) {
    for (const { pair } of entries) if (pair) yield pair;
  }
}

/** The same in batches of any size, with each pair's place and, from a table, its row. */
export async function* readEntries(
  paths: readonly string[],
  options: ReadOptions & ReadListeners,
): AsyncGenerator<Entry[]> {
  for (const path of paths) {
    try {
      const opened = await openFile(path, options);
      const { source } = opened;
      const file = nameOf(path);
      const reading: ReaderContext = {
        file,
        source,
        mapping: options.mapping ?? {},
        onRecord: options.onRecord,
        reject: (place, reason, record) => options.onReject({ file, place, reason, record }),
        describe: (format, layout, records) => {
          const how = [format, source.encoding, records && `products under ${records}`].filter(Boolean).join(', ');
          options.onNotice?.(`${file} (${how}): layout = ${layout.known.name}; ${summaryOf(layout)}`);
          options.onLayout?.(layout);
        },
      };
      if ('messages' in opened) yield* messageEntries(opened, reading);
      else if (source.format === 'csv')
        yield* (await import('./table/csv-reader.js')).csvEntries(opened.table, reading);
      else yield* (await import('./workbook/sheet-reader.js')).sheetEntries(reading, options);
    } catch (error) {
      throw readFailure(path, error);
    }
  }
}

async function* messageEntries(
  { messages, cut, hints, areProducts }: Messages,
  reading: ReaderContext,
): AsyncGenerator<Entry[]> {
  const { file, source } = reading;
  const mapper = new MessageMapper({ ...reading.mapping, ...(areProducts && { records: undefined }) }, hints);
  let isDescribed = false;
  const entriesOf = (message: Message): Entry[] => {
    const { place, raw, content } = message;
    const asItIs = content === undefined ? [] : [{ file, place, source, piece: { content } }];
    if ('error' in message) reading.reject(place, message.error, raw);
    if ('error' in message || message.value === undefined) return asItIs;

    const { pairs, products, rejections } = mapper.map(message.value);
    for (const { path, reason, record } of rejections) {
      reading.reject(path ? `${place}, ${path}` : place, reason, path ? record : (raw ?? record));
    }
    if (pairs.length === 0) return asItIs;
    if (!isDescribed) {
      const [path, product] = products[0];
      reading.describe(FORMAT_NAMES[source.format], mapper.layoutOf(product), path.replace(/\[\d+\]$/, ''));
      isDescribed = true;
    }
    for (const [, product] of products) reading.onRecord?.(product, mapper.layoutOf(product));
    if (content === undefined || !cut) return pairs.map((pair) => ({ file, place, source, pair }));

    const pairAt = new Map<string | undefined, Pair>(products.map(([path], index) => [path, pairs[index]]));
    const pieces = cut(
      message,
      products.map(([path]) => path),
      (record) => mapper.layoutOf(record),
    );
    return pieces.map((piece) => ({ file, place, source, piece, pair: pairAt.get(piece.product) }));
  };
  for await (const batch of messages) yield batch.flatMap(entriesOf);
}

function summaryOf({ text, id, source, category, slots, unused }: Layout): string {
  const few = (names: string[]): string =>
    names.length > 5 ? `${names.slice(0, 4).join(', ')} and ${names.length - 4} more` : names.join(', ');
  const left = unused.filter((name) => name.trim() !== '' && !name.startsWith('@'));
  const parts = [
    `text = ${text.join(' + ')}`,
    `id = ${id.join(' + ') || 'a hash of the content'}`,
    source && `source = ${source.replace(/^=/, '')}`,
    category && `category = ${category.replace(/^=/, '')}`,
    `slots = ${few(slots.map(({ path, namePath }) => (namePath ? `${namePath}=${path}` : path))) || 'none'}`,
    left.length > 0 && `left out = ${few(left)}`,
  ];
  return parts.filter(Boolean).join('; ');
}
