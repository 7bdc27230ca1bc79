import { Crf } from '../../nn/crf.js';
import { latticeOf } from '../../nn/lattice.js';
import { gather } from '../../nn/layers.js';
import { boundsOf } from '../../nn/matrix.js';
import { Alignment } from '../alignment.js';
import type { ParsedPair } from '../parse.js';
import { entryOf } from '../../util/frequencies.js';
import { type Group, memory, nearestItem } from './local.js';
import type { Network } from './network.js';
import { batchesOf, ItemTable, type Passage, passagesOf } from './passages.js';

const BATCH_TOKENS = 1536;
/** Narrower than in training: a label that is far less likely than a token's best changes no finding. */
const BEAM = { width: 3, depth: 6 };
/**
 * Section 4.1: the local model gives a word to an item above this similarity. Eq. 5 fixes only the differences between
 * similarities, and all may drift below 0, so ours is counted from the word's mean over its MR.
 */
const LOCAL_THRESHOLD = 0.1;

/** The batch's items are numbered afresh, and `rows` gives their rows in `items`. */
export function groupsOf(batch: readonly Passage[], items: ItemTable): { groups: Group[]; rows: number[] } {
  const bounds = boundsOf(batch.map(({ tokens }) => tokens));
  const columns = new Map<number, number>();
  const groups = batch.map((passage, i) => ({
    from: bounds[i],
    to: bounds[i + 1],
    items: items.rowsOf(passage).map((row) => entryOf(columns, row, () => columns.size)),
  }));
  return { groups, rows: [...columns.keys()] };
}

/** Aligns each pair's words with slots, by Viterbi or by the local model alone. `slotOf` gives each label's slot. */
export function align(
  network: Network,
  pairs: readonly ParsedPair[],
  slotOf: readonly number[],
  by: 'global' | 'local',
): Alignment[] {
  const { weights, shape } = network;
  const alignments = new Map(pairs.map((pair) => [pair, new Alignment(pair, by === 'global')]));
  const passages = pairs.flatMap(passagesOf);
  const items = new ItemTable(passages, network.labels);
  const c = network.encodeItems(items.items);

  for (const batch of batchesOf(passages, BATCH_TOKENS)) {
    const { groups, rows } = groupsOf(batch, items);
    const z = gather(rows.length, [{ table: weights.slotEmbedding, rows: rows.map((row) => items.labels[row]) }]);
    const u = network.encodeTokens(batch.map(({ tokens }) => tokens));
    const similarities = network.similarities(u, gather(rows.length, [{ table: c, rows }]));
    const emissions = by === 'global' && network.emissions(u, memory(similarities, z, groups, shape.mayIgnoreItems));
    batch.forEach(({ pair, tokens }, i) => {
      const alignment = alignments.get(pair) as Alignment;
      const group = groups[i];
      if (!emissions) {
        for (let t = 0; t < tokens.length && group.items.length; t++) {
          const { item, similarity, mean } = nearestItem(similarities, group.from + t, group.items);
          if (similarity - (group.items.length > 1 ? mean : 0) > LOCAL_THRESHOLD)
            alignment.path[tokens[t].index] = slotOf[items.labels[rows[item]]];
        }
        return;
      }
      const lattice = latticeOf(emissions, [group.from, group.to], { beam: BEAM });
      const crf = new Crf(network.transitions, lattice);
      const { marginals } = crf.posterior();
      crf.viterbi().forEach((label, t) => {
        alignment.path[tokens[t].index] = slotOf[label];
        for (let node = lattice.starts[t]; node < lattice.starts[t + 1]; node++) {
          alignment.note(tokens[t].index, slotOf[lattice.labels[node]], marginals[node]);
        }
      });
    });
  }
  return pairs.map((pair) => alignments.get(pair) as Alignment);
}
