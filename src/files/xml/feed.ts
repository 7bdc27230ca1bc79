// Product feeds in XML: Google Merchant's, as RSS or Atom, and any other with an element for each product.
import { NO_PLACE, spliced, unwritable, type Edit, type NewValue, type Step } from '../../mapping/edit.js';
import { GOOGLE_MERCHANT } from '../../mapping/known-layouts.js';
import type { Editor } from '../../mapping/mend.js';
import { stepsOf } from '../../mapping/paths.js';
import { L2gaError } from '../../util/error.js';
import { between, type MessageSplitter, type Fields, type Message, type Messages, type ReadOptions } from '../input.js';
import { nearestHint } from '../nearest.js';
import { escapedXml, parseElement, withContent, xmlPieces, type XmlElement } from './elements.js';

const PRODUCT_NAMES = ['item', 'entry', 'product', 'offer'];
const MERCHANT_NAMESPACE = /xmlns(?::(\w+))?\s*=\s*["']https?:\/\/base\.google\.com\/ns\/1\.0/;
/** A list even where there is one, so that a second can join it. */
const ALWAYS_LISTED = 'product_detail';

export function openFeed(head: string, text: AsyncIterable<string>, options: ReadOptions): Messages {
  const merchant = MERCHANT_NAMESPACE.exec(head);
  const records = options.mapping?.records;
  const names = records === undefined ? PRODUCT_NAMES : stepsOf(records.replaceAll('/', '.').toLowerCase()).slice(-1);
  const prefix = merchant?.[1] ? `${merchant[1]}:` : '';
  const cut: MessageSplitter = ({ content }, products, layoutOf) => {
    if (products[0] !== '') return [{ content }, ...products.map((product) => ({ content: '', product }))];
    const editor: Editor<string> = {
      read(xml) {
        const record = fieldsOf(parseElement(xml), xml);
        return { record, layout: layoutOf(record) };
      },
      apply: (xml, edit) => edited(xml, edit, prefix),
    };
    return [{ content, editor, product: '' }];
  };
  const hints = merchant ? { known: GOOGLE_MERCHANT } : undefined;
  return { messages: productsOf(text, names, options.isForWriteBack ?? false), cut, hints, areProducts: true };
}

async function* productsOf(text: AsyncIterable<string>, names: string[], isWhole: boolean): AsyncGenerator<Message[]> {
  const others = new Set<string>();
  let products = 0;
  const isProduct = (name: string): boolean => {
    if (names.includes(name.toLowerCase())) return ++products > 0;
    if (others.size < 100) others.add(name);
    return false;
  };
  for await (const pieces of xmlPieces(text, isProduct)) {
    yield pieces.flatMap(({ raw, line, element }): Message[] => {
      if (!element) return isWhole ? [between(raw)] : [];
      return [{ place: `line ${line}`, raw, value: fieldsOf(element, raw), content: isWhole ? raw : undefined }];
    });
  }
  // A feed may be empty, but a document of some other kind should not pass for one.
  if (products === 0 && !(names === PRODUCT_NAMES && (others.has('rss') || others.has('feed')))) {
    const hint =
      names === PRODUCT_NAMES ? ` It has ${[...others].slice(0, 10).join(', ')}.` : nearestHint(names[0], others);
    throw new L2gaError(
      'usage',
      `it has no element <${names.join('>, <')}>.${hint} Name the products' element with --records`,
    );
  }
}

/** Children by name. Several of one name are a list. */
function fieldsOf({ children }: XmlElement, xml: string): Fields {
  const byName = new Map<string, unknown[]>();
  for (const child of children) {
    // Markup amid text is a description's HTML.
    const isMarkedUp =
      child.children.length > 0 && (child.text.trim() !== '' || /^(description|summary)$/.test(child.name));
    const value = isMarkedUp
      ? xml.slice(child.inner?.start, child.inner?.end)
      : child.children.length > 0
        ? fieldsOf(child, xml)
        : child.text;
    if (!byName.get(child.name)?.push(value)) byName.set(child.name, [value]);
  }
  return Object.fromEntries(
    [...byName].map(([name, all]) => [name, all.length > 1 || name === ALWAYS_LISTED ? all : all[0]]),
  );
}

function edited(xml: string, edit: Edit, prefix: string): string {
  const root = parseElement(xml);
  const element = elementAt(root, edit.at);
  if (edit.op === 'add') {
    // To a list, after the last of its name; under a key, after the last child.
    const last = edit.key === undefined ? element : element.children.at(-1);
    // Refuse if the sibling has attributes, such as `<size unit="cm">`: we can't know the new element's.
    if (!last || (edit.key === undefined && Object.keys(last.attributes).length > 0)) throw unwritable(NO_PLACE);
    const tag = edit.key === undefined ? last : { name: edit.key, prefix: prefix || last.prefix };
    const added = indentOf(xml, last) + newElement(tag, edit.value, xml, edit.key === undefined ? last : undefined);
    return spliced(xml, { start: last.end, end: last.end }, added);
  }
  if (edit.op === 'remove' || edit.value === '')
    return spliced(xml, { start: element.start - indentOf(xml, element).length, end: element.end }, '');
  if (element.children.length > 0) throw unwritable('its element holds other elements');
  const old = xml.slice(element.inner?.start ?? 0, element.inner?.end ?? 0);
  const escaped = escapedXml(edit.value);
  if (!/^\s*<!\[CDATA\[/.test(old) || /]]>|\r/.test(edit.value)) return withContent(xml, element, escaped);
  const [before, after] = [old.slice(0, old.indexOf('<')), old.slice(old.trimEnd().length)];
  const isPadded = edit.value.startsWith(before) && edit.value.endsWith(after);
  const value = isPadded ? edit.value.slice(before.length, edit.value.length - after.length) : edit.value;
  return withContent(xml, element, `${before}<![CDATA[${value}]]>${after}`);
}

/** A name with no index after it stands for the last element of that name. */
function elementAt(root: XmlElement, steps: Step[]): XmlElement {
  return steps.reduce((parent, step, at) => {
    if (typeof step === 'number') return parent;
    const index = steps[at + 1];
    const child = parent.children.filter(({ name }) => name === step).at(typeof index === 'number' ? index : -1);
    if (!child) throw unwritable(NO_PLACE);
    return child;
  }, root);
}

/** Its children are indented as those of `model` are. */
function newElement(
  { prefix, name }: Pick<XmlElement, 'prefix' | 'name'>,
  value: NewValue,
  xml: string,
  model?: XmlElement,
): string {
  if (!/^[a-z_][\w.-]*$/i.test(name) || Array.isArray(value)) throw unwritable(NO_PLACE);
  const last = model?.children.at(-1);
  const [indent, closing] = last ? [indentOf(xml, last), xml.slice(last.end, model?.inner?.end)] : ['', ''];
  const children = (fields: Record<string, NewValue>): string[] =>
    Object.entries(fields).map(
      ([key, each]) => indent + newElement({ prefix: last?.prefix ?? prefix, name: key }, each, xml),
    );
  const content =
    typeof value === 'string' ? escapedXml(value) : children(value).join('') + (closing.trim() ? '' : closing);
  return `<${prefix}${name}>${content}</${prefix}${name}>`;
}

function indentOf(xml: string, { start }: XmlElement): string {
  return xml.slice(xml.slice(0, start).trimEnd().length, start);
}
