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

/** A node is four numbers side by side: its column, its threshold, its right child and its value. */
const NODE = 4;

export class Trees {
  private readonly nodes: Int32Array;
  private readonly floats: Float32Array;
  private readonly roots: Int32Array;
  /** Each value twice, so that a node needs one comparison: an unknown one is lowest in the first, and highest in the second. */
  private readonly columns: Float32Array;

  constructor({ features, roots, feature, threshold, right, unknownGoesRight, value }: TreesData) {
    this.nodes = new Int32Array(NODE * feature.length);
    this.floats = new Float32Array(this.nodes.buffer);
    this.roots = Int32Array.from(roots, (root) => NODE * root);
    this.columns = new Float32Array(2 * features.length);
    feature.forEach((own, i) => {
      this.nodes[NODE * i] = own < 0 ? -1 : 2 * own + unknownGoesRight[i];
      this.floats[NODE * i + 1] = threshold[i];
      this.nodes[NODE * i + 2] = NODE * right[i];
      this.floats[NODE * i + 3] = value[i];
    });
  }

  /** `values` are those of the trees' features. Adds to `credits`, if it is given, how far the splits on each moved the log odds. */
  logOdds(values: Float32Array, credits?: Float64Array): number {
    const { nodes, floats, roots, columns } = this;
    for (let i = 0; i < values.length; i++) {
      const isUnknown = Number.isNaN(values[i]);
      columns[2 * i] = isUnknown ? -Infinity : values[i];
      columns[2 * i + 1] = isUnknown ? Infinity : values[i];
    }
    let sum = 0;
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree];
      for (let column = nodes[node]; column >= 0; column = nodes[node]) {
        const next = columns[column] > floats[node + 1] ? nodes[node + 2] : node + NODE;
        if (credits) credits[column >> 1] += floats[next + 3] - floats[node + 3];
        node = next;
      }
      sum += floats[node + 3];
    }
    return sum;
  }
}
