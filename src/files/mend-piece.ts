import { NO_PLACE } from '../mapping/edit.js';
import { mend, type Mended } from '../mapping/mend.js';
import type { CleanedPair } from '../pair/finding.js';
import type { Piece } from './input.js';

/** A product that its format could not give an editor is left alone. */
export function mendPiece<S>({ content, editor }: Piece<S>, cleaned: CleanedPair | undefined): Mended<S> {
  const applied = cleaned?.findings.filter((finding) => finding.applied) ?? [];
  if (editor) return mend(content, editor, applied);
  return { mended: content, leftAlone: applied.map((finding) => ({ finding, reason: NO_PLACE })) };
}
