import type { Pair } from './pair.js';

/**
 * The entry of `meta` that lists, as JSON, the slots in which a product's variants differ. The text is about all the
 * variants, so it says nothing for or against one variant's size or colour.
 */
export const VARIANT_OPTIONS = 'variantOptions';

export function variantOptionsOf({ meta }: Pick<Pair, 'meta'>): string[] {
  if (meta?.[VARIANT_OPTIONS] === undefined) return [];
  try {
    return [JSON.parse(meta[VARIANT_OPTIONS]) as unknown].flat().filter((slot) => typeof slot === 'string');
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}
