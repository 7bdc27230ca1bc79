/** Boosted trees, as `npm run fit:scorer` writes them. */
export interface TreesData {
  /** The names of the features that the nodes refer to. */
  features: string[];
  /** The first node of each tree. */
  roots: number[];
  /** For each node. A leaf has the feature -1. A value up to the threshold goes to the next node, and a higher one to `right`. */
  feature: number[];
  threshold: number[];
  right: number[];
  /** 1 where an unknown value goes right. */
  unknownGoesRight: number[];
  /** The mean log odds of the examples that reached the node. */
  value: number[];
}

/**
 * A node is four numbers side by side: its column, its threshold, its left child and its value. The right child follows
 * the left, and a leaf is its own left child, so a step needs no branch, which the processor would often guess wrong.
 */
const NODE = 4;
/** Trees that are walked together, so that one's step need not wait for another's memory. */
const ABREAST = 4;

export class Trees {
  /** The names of the features that some node splits on. The others need not be read. */
  readonly features: string[];
  private readonly nodes: Int32Array;
  private readonly floats: Float32Array;
  /** Filled up to a multiple of `ABREAST` with node 0, a leaf that is worth nothing. */
  private readonly roots: Int32Array;
  /** The depth of the deepest tree in each `ABREAST`. */
  private readonly depths: Int32Array;
  /** Each value twice, so that a node needs one comparison: an unknown one is lowest in the first, and highest in the second. */
  private readonly columns: Float32Array;

  constructor({ features, roots, feature, threshold, right, unknownGoesRight, value }: TreesData) {
    const used = [...new Set(feature)].filter((own) => own >= 0).sort((a, b) => a - b);
    this.features = used.map((own) => features[own]);
    this.columns = new Float32Array(2 * used.length);
    this.depths = new Int32Array(Math.ceil(roots.length / ABREAST));
    this.roots = new Int32Array(ABREAST * this.depths.length);
    const nodes = (this.nodes = new Int32Array(NODE * (feature.length + 1)));
    const floats = (this.floats = new Float32Array(nodes.buffer));
    floats[1] = Infinity;
    let free = NODE;
    /** Writes node `i` at `at`, and returns its depth. */
    const place = (i: number, at: number): number => {
      const isLeaf = feature[i] < 0;
      const left = isLeaf ? at : free;
      nodes[at] = isLeaf ? 0 : 2 * used.indexOf(feature[i]) + unknownGoesRight[i];
      floats[at + 1] = isLeaf ? Infinity : threshold[i];
      nodes[at + 2] = left;
      floats[at + 3] = value[i];
      if (isLeaf) return 0;
      free += 2 * NODE;
      return 1 + Math.max(place(i + 1, left), place(right[i], left + NODE));
    };
    roots.forEach((root, tree) => {
      const group = Math.floor(tree / ABREAST);
      this.roots[tree] = free;
      free += NODE;
      this.depths[group] = Math.max(this.depths[group], place(root, this.roots[tree]));
    });
  }

  /** `values` are those of `features`. */
  logOdds(values: Float32Array): number {
    const { nodes, floats, roots, depths } = this;
    const columns = this.columnsOf(values);
    let sum = 0;
    for (let tree = 0; tree < roots.length; tree += ABREAST) {
      let a = roots[tree];
      let b = roots[tree + 1];
      let c = roots[tree + 2];
      let d = roots[tree + 3];
      for (let steps = depths[tree / ABREAST]; steps > 0; steps--) {
        a = childOf(a, nodes, floats, columns);
        b = childOf(b, nodes, floats, columns);
        c = childOf(c, nodes, floats, columns);
        d = childOf(d, nodes, floats, columns);
      }
      sum = sum + floats[a + 3] + floats[b + 3] + floats[c + 3] + floats[d + 3];
    }
    return sum;
  }

  /** For each of `features`, how far the splits on it moved the log odds. */
  credits(values: Float32Array): Float64Array {
    const { nodes, floats } = this;
    const columns = this.columnsOf(values);
    const credits = new Float64Array(values.length);
    for (let node of this.roots) {
      while (nodes[node + 2] !== node) {
        const child = childOf(node, nodes, floats, columns);
        credits[nodes[node] >> 1] += floats[child + 3] - floats[node + 3];
        node = child;
      }
    }
    return credits;
  }

  private columnsOf(values: Float32Array): Float32Array {
    const { columns } = this;
    for (let i = 0; i < values.length; i++) {
      const isUnknown = Number.isNaN(values[i]);
      columns[2 * i] = isUnknown ? -Infinity : values[i];
      columns[2 * i + 1] = isUnknown ? Infinity : values[i];
    }
    return columns;
  }
}

function childOf(node: number, nodes: Int32Array, floats: Float32Array, columns: Float32Array): number {
  return nodes[node + 2] + NODE * +(columns[nodes[node]] > floats[node + 1]);
}
