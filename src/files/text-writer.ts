import type { Editor, LeftAlone } from '../mapping/mend.js';
import type { CleanedPair } from '../pair/finding.js';
import type { Entry, Piece, Source } from './input.js';
import { mendPiece } from './mend-piece.js';
import { checkEncodable, OriginalText } from './original-text.js';
import type { FormatWriter, Sink } from './format-writer.js';

/** Writes JSON or XML back, from its pieces. */
export async function openTextWriter(sink: Sink, source: Source): Promise<FormatWriter> {
  const original = await OriginalText.open(source);
  await sink(original.byteOrderMark);
  const encodable = (editor: Editor<string>): Editor<string> => ({
    ...editor,
    apply(before, edit) {
      const after = editor.apply(before, edit);
      checkEncodable(before, after, original.encoding);
      return after;
    },
  });
  return {
    async write({ piece }: Entry, cleaned: CleanedPair | undefined): Promise<LeftAlone[]> {
      const { content, editor } = piece as Piece<string>;
      const { mended, leftAlone } = mendPiece({ content, editor: editor && encodable(editor) }, cleaned);
      await sink(await original.replace(content, mended));
      return leftAlone;
    },
    finish: () => original.finish(),
    close: () => original.close(),
  };
}
