import { LRUCache } from 'lru-cache';
import { messageOf } from '../util/error.js';
import type { Pair } from '../pair/pair.js';
import { badRecord, isObject, validatePair, wrongType } from '../pair/validate.js';
import type { FieldMapping } from './field-mapping.js';
import { looseName, PRODUCT_LIST_NAMES } from './field-names.js';
import { isPlaceholder } from './items.js';
import { fieldsOf, layoutOf, type Layout, type LayoutHints } from './layout.js';
import { constantOrLabel, mapRecord } from './map-record.js';
import { valueAt } from './paths.js';

export interface RejectedProduct {
  /** Where it was in the message, such as `products[3]`; empty if it is the whole message. */
  path: string;
  reason: string;
  record: unknown;
}

export interface MappedMessage {
  pairs: Pair[];
  /** For each pair, its path in the message and its record. */
  products: [path: string, record: Record<string, unknown>][];
  rejections: RejectedProduct[];
}

type Product = [path: string, record: unknown];

/** How deep in a document the list of products is looked for. */
const SEARCH_DEPTH = 4;
const CACHED_LAYOUTS = 256;

/** Takes any parsed JSON or Avro value, and never throws. */
export function createMapper(mapping: FieldMapping = {}): (message: unknown) => MappedMessage {
  const mapper = new MessageMapper(mapping);
  return (message) => mapper.map(message);
}

export class MessageMapper {
  private readonly layouts = new LRUCache<string, Layout>({ max: CACHED_LAYOUTS });
  private readonly isUnmapped: boolean;

  constructor(
    private readonly mapping: FieldMapping,
    private readonly hints?: LayoutHints,
  ) {
    this.isUnmapped = Object.values(mapping).every((part) => part === undefined);
  }

  map(message: unknown): MappedMessage {
    const mapped: MappedMessage = { pairs: [], products: [], rejections: [] };
    const accept = (path: string, record: unknown, pair: Pair): void => {
      mapped.pairs.push(pair);
      mapped.products.push([path, record as Record<string, unknown>]);
    };
    const attempt = (path: string, record: unknown, action: () => void): void => {
      try {
        action();
      } catch (error) {
        mapped.rejections.push({ path, reason: messageOf(error), record });
      }
    };
    attempt('', message, () => {
      if (this.isUnmapped && isPlainPair(message)) return accept('', message, validatePair(message));
      for (const [path, record] of this.productsIn(message)) {
        attempt(path, record, () => accept(path, record, this.pairOf(record)));
      }
    });
    return mapped;
  }

  /** Each product in a message, which may be the one product itself. */
  private productsIn(message: unknown): Product[] {
    const { records } = this.mapping;
    if (records === undefined) {
      const products = this.search(message, '', 0) ?? [['', message]];
      if (products.length === 0 && Array.isArray(message)) throw badRecord('the list holds no product');
      return products;
    }
    const found = valueAt(message, records);
    if (typeof found !== 'object' || found === null) throw wrongType(`${records} (--records)`, 'a list', found);
    if (Array.isArray(found)) return listed(found, records);
    // An object is one product, or products by their ids.
    const entries = Object.entries(found);
    if (this.hasText(found) || !entries.some(([, each]) => this.hasText(each))) return [[records, found]];
    return entries.map(([key, record]) => [`${records}.${key}`, record]);
  }

  layoutOf(record: Record<string, unknown>): Layout {
    const key = JSON.stringify(fieldsOf(record));
    let layout = this.layouts.get(key);
    if (!layout) this.layouts.set(key, (layout = layoutOf(record, this.mapping, this.hints)));
    return layout;
  }

  /** Of a record that was rejected. Its source may be the part at fault, and is then undefined. */
  sourceOf(record: unknown): string | undefined {
    try {
      return isObject(record) ? constantOrLabel(record, this.layoutOf(record).source) : undefined;
    } catch {
      return undefined;
    }
  }

  private pairOf(record: unknown): Pair {
    if (!isObject(record)) throw wrongType('the record', 'an object', record);
    const layout = this.layoutOf(record);
    const pair = mapRecord(record, layout);
    if (layout.slots.length === 0 && layout.text[0] === 'text') throw badRecord('mr is missing');
    return pair;
  }

  private hasText(record: unknown): boolean {
    return isObject(record) && this.layoutOf(record).text.some((path) => valueAt(record, path) !== undefined);
  }

  /** The list of products in `value`, if it has one and is not a product itself. */
  private search(value: unknown, path: string, depth: number): Product[] | undefined {
    if (Array.isArray(value))
      return depth === 0 || value.some((each) => this.hasText(each)) ? listed(value, path) : undefined;
    if (!isObject(value) || depth > SEARCH_DEPTH || 'mr' in value) return undefined;
    const isProduct = this.hasText(value);
    const isUsual = (key: string): boolean => PRODUCT_LIST_NAMES.includes(looseName(key));
    const keys = Object.keys(value);
    for (const key of [...keys.filter(isUsual), ...keys.filter((each) => !isProduct && !isUsual(each))]) {
      const inner = value[key];
      if (!isProduct && isUsual(key) && Array.isArray(inner) && inner.length === 0) return [];
      const found = this.search(inner, path ? `${path}.${key}` : key, depth + 1);
      if (found) return found;
    }
    return undefined;
  }
}

/** A page's JSON-LD lists its breadcrumbs and its publisher beside its products. */
function listed(records: unknown[], path: string): Product[] {
  const all = records.map((record, index): Product => [`${path}[${index}]`, record]);
  const typeOf = ([, record]: Product): unknown => (isObject(record) ? record['@type'] : undefined);
  const isOther = (each: Product): boolean =>
    typeOf(each) !== undefined && !/Product/.test(JSON.stringify(typeOf(each)));
  return all.every(isOther) ? all : all.filter((each) => !isOther(each));
}

/** Our own record format, with nothing to tidy. Most input is, and it is taken as it stands. */
function isPlainPair(message: unknown): boolean {
  if (!isObject(message) || !Array.isArray(message.mr) || typeof message.id !== 'string') return false;
  const { text, mr, source, category, crawledAt, meta } = message;
  const isPlain = (value: unknown): boolean =>
    typeof value === 'string' && !isPlaceholder(value) && !/&#?\w+;|<\/?\w+\/?>|^\[/.test(value);
  return (
    typeof text === 'string' &&
    [source, category, crawledAt].every((field) => field == null || typeof field === 'string') &&
    (meta == null || (isObject(meta) && Object.values(meta).every((value) => typeof value === 'string'))) &&
    mr.every((item) => isObject(item) && typeof item.slot === 'string' && isPlain(item.value) && !('unit' in item))
  );
}
