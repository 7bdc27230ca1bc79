// What crawlers, shops and corpora commonly call the parts of a record. Each list is in order of preference.

/** `Body (HTML)`, `body_html` and `bodyHtml` are one name. */
export function looseName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_()-]+/g, '');
}

const names = (list: string): string[] => list.split(',').map(looseName);

/** The whole text, as a corpus has it. Beside one of these, `name` is a slot. */
export const TEXT_NAMES = names('text, ref, reference, human reference, target, sentence, utterance');
export const TITLE_NAMES = names('title, product title, product name, item name, name, product');
/** All of these that a record has follow its title. */
export const DESCRIPTION_NAMES = names(
  `bullets, bullet points, feature bullets, highlights, about this item, about product, short description, description,
   product description, product descriptions, long description, description html, body, body html`,
);
export const ID_NAMES = names('id, sku, product id, item id, uniq id, uuid, asin, handle, @id');
export const SOURCE_NAMES = names('source, shop, site, retailer');
export const CATEGORY_NAMES = names('category, product category, product category tree, category tree, category path');
export const TIME_NAMES = names('crawled at, scraped at, crawl timestamp');

/** The whole MR: beside one of these, no other field is a slot. */
export const MR_NAMES = names('mr, meaning representation, dialogue act, dialog act');
/** Fields that hold a table, and are no part of its slots' names. */
export const TABLE_NAMES = names(
  `attributes, attrs, specs, spec, specification, specifications, product specifications, product specification, technical details, table,
   properties, additional property, product information, product details, product detail, details`,
).concat(MR_NAMES);
/** Objects that are looked into for the text and id. */
export const WRAPPER_NAMES = names('product, item, details, data, fields, payload');
/** Lists that hold the products even if the page has a title of its own. */
export const PRODUCT_LIST_NAMES = names('products, records, results, @graph, item list element');

/** In `{ "name": "Colour", "value": "red" }`. */
export const SLOT_KEYS = names('slot, name, key, label, attribute, property, property id, attribute name');
export const VALUE_KEYS = names('value, values, @value, attribute value');
export const UNIT_KEYS = names('unit, units, unit text, unit code');

const BOOKKEEPING =
  /^$|^(unnamed\b|seo |index( level \d+)?$)|(^| )(url|link|href|src|image|img|thumbnail|price|mrp|currency|offer|review|aggregate rating|availability|inventory|in stock|timestamp|(created|updated) at)s?( \d+)?$|(^| )inventory |^image (alt|position)/;

/** What follows a field's name in the name of the field that has its unit: `Ram-unit`. */
export const UNIT_SUFFIXES = names('unit, units, unit of measure, uom');

/** Prices, links and the like describe the offer or the crawl, not the product. They are slots only if asked for. */
export function isBookkeeping(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/\(.*\)|[\s_-]+/g, ' ');
  return BOOKKEEPING.test(words.trim().toLowerCase());
}
