// The layouts that shop systems and crawlers write. Each entry says only where it departs from a plain table.
// A new one needs an entry here, and a row with an example in docs/files.md, which the contract tests then run.
import type { Item } from '../pair/pair.js';
import type { Edit } from './edit.js';
import type { FieldMapping } from './field-mapping.js';
import { looseName, MR_NAMES, TABLE_NAMES } from './field-names.js';

type Fields = Record<string, unknown>;

/** How values are written inside a cell. */
export interface CellSyntax {
  /** Between the items of `a=b,c=d`. */
  itemSeparator?: string;
  /** Between several values of one slot. */
  listSeparator?: string;
  unescape?: (written: string) => string;
  escape?: (value: string) => string;
}

export interface KnownLayout {
  name: string;
  /** From the names of the fields, and the first record. */
  matches: (names: string[], first: Fields) => boolean;
  /** What the fields are called in the patterns below, and as slots. An empty name leaves its field out. */
  rename?: (names: string[], mapping: FieldMapping) => string[];
  /** In place of the common names. Every field that matches, in the order of the patterns. */
  text?: RegExp[];
  id?: RegExp[];
  category?: RegExp;
  /** Fields that always hold a table. */
  tables?: RegExp;
  /** The shop's own settings, as fields or inside a table. */
  notSlots?: RegExp;
  syntax?: CellSyntax;
  /** Any unit code in this layout's style, such as `KILOGRAM`. It picks the style to write into an empty unit cell. */
  unitCode?: string;
  /** Fields that a variant's row leaves empty, since its product's row has them. */
  inherited?: RegExp;
  /** Whether the value of a name-and-value pair of columns tells a product's variants apart. */
  isVariantOption?: (record: Fields, value: string) => boolean;
  /** The row above the field names has labels, which name the slots. */
  hasLabelRow?: boolean;
  /** The only separator that its importer takes. */
  delimiter?: string;
  /** Adds an item for which the record has neither a field nor a table. */
  addItem?: (item: Item) => Edit;
}

/** Matches a whole name that is any of these, in any letter case, and with spaces or underscores between its words. */
function anyOf(list: string): RegExp {
  const patterns = list.split(/,\s*/).map((pattern) => pattern.replace(/[_ ]/g, '[_ ]'));
  return new RegExp(`^(${patterns.join('|')})$`, 'i');
}

const has =
  (...patterns: RegExp[]) =>
  (names: string[]): boolean =>
    patterns.every((pattern) => names.some((name) => pattern.test(name)));

const woocommerce: KnownLayout = {
  name: 'WooCommerce',
  matches: has(/^attribute \d+ name$/i, /^attribute \d+ value.s.$/i),
  category: /^categories$/i,
  notSlots: anyOf(String.raw`type, sku, gtin.*, published, is featured\?, visibility in catalog, date sale price .*,
    tax (status|class), in stock\?, stock, low stock amount, backorders allowed\?, sold individually\?, purchase note,
    allow customer reviews\?, tags, shipping class, download.*, parent, grouped products, upsells, cross-sells,
    button text, position, meta: .*, attribute \d+ (visible|global|default)`),
  syntax: {
    listSeparator: ', ',
    unescape: (written) => written.replaceAll('\\,', ',').replaceAll('\\n', '\n'),
    escape: (value) => value.replaceAll(',', '\\,'),
  },
  // A variation is tied to its parent by these values: it has one of them, and the parent lists them all.
  isVariantOption: ({ Type: type }, value) =>
    typeof type === 'string' && (type.includes('variation') || (type.includes('variable') && value.includes(', '))),
};

const shopify: KnownLayout = {
  name: 'Shopify',
  matches: has(/^(url )?handle$/i, /^option ?1 value$/i),
  id: [/^(url )?handle$/i],
  notSlots:
    anyOf(String.raw`tags, published.*, status, gift card, variant .*, sku, barcodes?, cost per item, charge tax,
    tax code, .*price.*, continue selling .*, weight (value|unit) .*, requires shipping, fulfillment service,
    included / .*, option\d linked to, google shopping / (google product category|ad ?words .*|ads .*|custom .*),
    .*\(product\.metafields\.(shopify|reviews)[.-].*`),
  inherited: /^option ?\d name$/i,
  isVariantOption: () => true,
};

const magento: KnownLayout = {
  name: 'Magento',
  matches: has(/^sku$/i, anyOf('additional_attributes, attribute_set_code')),
  // Each store view has a row of its own for the same SKU.
  id: [/^sku$/i, anyOf('store_view_code')],
  category: /^categories$/i,
  tables: anyOf('additional_attributes'),
  notSlots: anyOf(String.raw`attribute_set_code, product_(type|websites|online|options_container), tax_class_name,
    visibility, .*price.*, url_key, meta_.*, .*image.*, new_(from|to)_date, display_.*, map_.*, msrp.*, gift_.*,
    custom_(design.*|layout.*|options), page_layout, .*qty.*, use_config_.*, .*backorders, .*stock.*, is_decimal_divided,
    website_id, (related|crosssell|upsell|associated)_(skus|position), (bundle|configurable|downloadable)_.*,
    (has|required)_options, links_.*, samples_title, is_returnable, shipment_type`),
  syntax: { itemSeparator: ',', listSeparator: '|' },
};

/** `description-en_US-ecommerce` is an attribute, a locale and a channel. */
const LOCALISED = /^([^-]+)-([a-z]{2,3}_[A-Z]{2})(?:-(?!unit$)\w+)?(-unit)?$/;

const akeneo: KnownLayout = {
  name: 'Akeneo',
  matches: (names) => has(LOCALISED)(names) || has(/^\w+-unit$/)(names) || has(/^family$/, /^enabled$/)(names),
  // One language is cleaned at a time: that of `--text`, or else English, or else the first.
  rename(names, { text = [] }) {
    const localesOf = (some: string[]): string[] => some.flatMap((name) => LOCALISED.exec(name)?.[2] ?? []);
    const locales = localesOf(names);
    const chosen = localesOf(text)[0] ?? locales.find((each) => each.startsWith('en_')) ?? locales[0];
    // An attribute may also repeat for each channel. Keep the one that `--text` names, or else the first.
    const seen = new Set(text.map((name) => LOCALISED.exec(name)?.[1]));
    return names.map((name) => {
      const [, attribute, locale, unit = ''] = LOCALISED.exec(name) ?? [];
      if (locale === undefined) return name;
      return locale === chosen && seen.size < seen.add(attribute + unit).size ? attribute + unit : '';
    });
  },
  category: /^family$/,
  notSlots: /^(enabled|categories|groups|parent|family_variant|uuid)$|-([A-Z]{3}|groups|products|product_models)$/,
  syntax: { listSeparator: ',' },
  unitCode: 'KILOGRAM',
};

const amazon: KnownLayout = {
  name: 'Amazon flat file',
  matches: has(anyOf('item_sku'), anyOf('item_name')),
  text: [anyOf('item_name'), anyOf('bullet_point ?\\d*'), anyOf('product_description')],
  id: [anyOf('item_sku')],
  category: anyOf('feed_product_type'),
  notSlots: anyOf(String.raw`external_product_id.*, update_delete, item_type, recommended_browse_nodes\d*, quantity,
    .*(price|image_url|keywords|_date)\d*, parent_(child|sku), relationship_type, variation_theme, condition_.*,
    fulfillment_.*, merchant_.*, product_tax_code, offering_.*, max_.*_quantity`),
  hasLabelRow: true,
  delimiter: '\t',
};

const MERCHANT_ATTRIBUTES = /^(brand|color|size|material|pattern|gender|age_group|mpn)$/;

/** Told by its XML namespace, as the fields differ from item to item. */
export const GOOGLE_MERCHANT: KnownLayout = {
  name: 'Google Merchant',
  matches: () => false,
  text: [/^title$/, /^product_highlight$/, /^(description|summary)$/],
  category: /^(product_type|google_product_category)$/,
  notSlots:
    anyOf(String.raw`.*(link|price|date|destination|country).*, availability, condition, gtin, identifier_exists,
    item_group_id, product_type, google_product_category, custom_label_\d, shipping.*, tax.*, ads_.*, adult, multipack,
    is_bundle, installment, subscription_cost, loyalty_.*, unit_pricing_.*, .*_time, promotion_id, cost_of_goods_sold,
    guid, updated, published, author, pause`),
  addItem: ({ slot, value }) =>
    MERCHANT_ATTRIBUTES.test(slot)
      ? { op: 'add', at: [], key: slot, value }
      : { op: 'add', at: [], key: 'product_detail', value: { attribute_name: slot, attribute_value: value } },
};

const isList = (value: unknown): boolean =>
  Array.isArray(value) || (typeof value === 'string' && /^\[['"\]]/.test(value));
const isNamed = (names: string[], wanted: string[]): boolean => names.some((name) => wanted.includes(looseName(name)));

/** The first that matches counts. The last four need nothing but a name, since any record is read in all their ways. */
export const KNOWN_LAYOUTS: KnownLayout[] = [
  woocommerce,
  shopify,
  magento,
  amazon,
  akeneo,
  GOOGLE_MERCHANT,
  { name: 'text and MR', matches: (names) => isNamed(names, MR_NAMES) },
  { name: 'Scrapy lists', matches: (names, first) => Object.values(first).filter(isList).length * 2 > names.length },
  { name: 'table in a field', matches: (names) => isNamed(names, TABLE_NAMES) },
  { name: 'field for each slot', matches: () => true },
];
