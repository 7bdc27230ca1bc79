import type { Layout } from '../../mapping/layout.js';
import type { Editor } from '../../mapping/mend.js';
import { editLiteral, nodeAt } from '../../mapping/notation/edit-literal.js';
import { parseNode } from '../../mapping/notation/literal.js';
import { parseJson } from '../../codec/parse-json.js';
import { locate } from '../../mapping/paths.js';
import type { MessageSplitter, Fields } from '../input.js';

/** A page is cut into its products, so that changing one costs no more than its own length. */
export const cutJson: MessageSplitter = ({ value, content }, products, layoutOf) => {
  const text = content as string;
  const editor = editorOf(layoutOf);
  if (products[0] === '') return [{ content: text, editor, product: '' }];

  const root = parseNode(text);
  const nodes = products.map((product) => {
    const steps = locate(value, product);
    return { product, node: steps && nodeAt(root, steps) };
  });
  let position = 0;
  const pieces = nodes
    .sort((a, b) => (a.node?.start ?? 0) - (b.node?.start ?? 0))
    .flatMap(({ product, node }): ReturnType<MessageSplitter> => {
      if (!node) return [{ content: '', product }];
      const before = text.slice(position, node.start);
      position = node.end;
      return [{ content: before }, { content: text.slice(node.start, node.end), editor, product }];
    });
  return [...pieces, { content: text.slice(position) }];
};

function editorOf(layoutOf: (record: Fields) => Layout): Editor<string> {
  return {
    read(text) {
      const record = parseJson(text.trim()) as Fields;
      return { record, layout: layoutOf(record) };
    },
    apply: (text, edit) => editLiteral(text, edit),
  };
}
