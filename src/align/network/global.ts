// The global model: which of all the corpus's slots does each word state?
import { Crf } from '../../nn/crf.js';
import { type Beam, type Constraint, type Lattice, latticeOf } from '../../nn/lattice.js';
import type { Matrix } from '../../nn/matrix.js';
import type { Transitions } from '../../nn/transitions.js';

/** Labels outside the beam are left out of the sums. */
export const BEAM: Beam = { width: 6, depth: 11 };

/**
 * Eq. 8 for one sequence, as a loss: the log weight of all paths, less that of the paths that the pseudo labels allow.
 * Adds its gradient, which is the difference of the two sums' marginals.
 */
export function partialLabelLoss(
  transitions: Transitions,
  emissions: Matrix,
  rows: [number, number],
  allowed: Constraint,
  beam = BEAM,
): number {
  const logWeight = (lattice: Lattice, sign: number): number => {
    const { logWeight, marginals } = new Crf(transitions, lattice, sign).posterior();
    const { grad, cols } = emissions;
    for (let t = 0, node = 0; node < marginals.length; node++) {
      if (node === lattice.starts[t + 1]) t++;
      grad[(rows[0] + t) * cols + lattice.labels[node]] += sign * marginals[node];
    }
    return sign * logWeight;
  };
  const possible = latticeOf(emissions, rows, { beam, constraint: allowed });
  return logWeight(latticeOf(emissions, rows, { beam, keep: possible }), 1) + logWeight(possible, -1);
}
