/** Where a record keeps each part of a pair. A field is a column or a dotted path. A part that is not given is detected from the field names. */
export interface FieldMapping {
  /** Joined with line breaks. */
  text?: string[];
  /** Joined with `/`. */
  id?: string[];
  /** `=NAME` is that name for every record. So too for `category`. */
  source?: string;
  category?: string;
  /** Each holds a value or a whole table. `A=B` takes the slot from field A and its value from field B. */
  slots?: string[];
  /** Fields or slots; `*` matches anything. */
  ignore?: string[];
  meta?: string[];
  /** The path of the list of products in a document. */
  records?: string;
}
