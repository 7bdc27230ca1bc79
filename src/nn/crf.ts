import type { Lattice } from './lattice.js';
import type { Transitions } from './transitions.js';

export interface Posterior {
  /** The log of the summed weight of the lattice's paths. */
  logWeight: number;
  /** The probability that a path goes through each node. */
  marginals: number[];
}

/** A linear-chain CRF over one lattice. A path's score is the sum of its emissions and transitions. */
export class Crf {
  /**
   * The place in `transitions` of each step: for each node in turn, from every node of the token before, or from the
   * start; and then from each node of the last token to the end.
   */
  private readonly steps: number[] = [];
  /** For each node, the first of the steps that arrive at it; and last, the first step to the end. */
  private readonly firstSteps: number[] = [];

  /** With `gradScale`, `posterior` adds that multiple of the gradient of `logWeight` to the transitions'. */
  constructor(
    private readonly transitions: Transitions,
    private readonly lattice: Lattice,
    private readonly gradScale = 0,
  ) {
    const { starts, labels } = lattice;
    const { steps, firstSteps } = this;
    const { edge } = transitions;
    const learns = gradScale !== 0;
    const length = starts.length - 1;
    for (let t = 0; t < length; t++) {
      for (let node = starts[t]; node < starts[t + 1]; node++) {
        firstSteps.push(steps.length);
        if (!t) steps.push(transitions.placeOf(edge, labels[node], learns));
        for (let before = t ? starts[t - 1] : 0; before < starts[t]; before++)
          steps.push(transitions.placeOf(labels[before], labels[node], learns));
      }
    }
    firstSteps.push(steps.length);
    for (let node = starts[length - 1]; node < labels.length; node++)
      steps.push(transitions.placeOf(labels[node], edge, learns));
  }

  /** Forward-backward. The marginals are the gradient of `logWeight` with respect to the nodes' scores. */
  posterior(): Posterior {
    const { steps, firstSteps, gradScale, transitions } = this;
    const { starts, labels, scores } = this.lattice;
    const { data, grad } = transitions;
    const weights = steps.map((place) => Math.fround(Math.exp(data[place])));
    const last = starts.length - 2;
    const toEnd = firstSteps[labels.length] - starts[last]; // Plus a node of the last token.
    const emitted = scores.slice();
    const forward = scores.slice(); // Scaled to sum to 1 at each token.
    const backward = scores.slice();
    let logWeight = 0;

    for (let t = 0; t <= last; t++) {
      let top = -Infinity;
      for (let node = starts[t]; node < starts[t + 1]; node++) top = Math.max(top, scores[node]);
      let sum = 0;
      for (let node = starts[t]; node < starts[t + 1]; node++) {
        let step = firstSteps[node];
        let arriving = t ? 0 : weights[step];
        for (let before = t ? starts[t - 1] : 0; before < starts[t]; before++)
          arriving += forward[before] * weights[step++];
        emitted[node] = Math.exp(scores[node] - top) * (t === last ? weights[toEnd + node] : 1);
        sum += forward[node] = arriving * emitted[node];
      }
      for (let node = starts[t]; node < starts[t + 1]; node++) {
        forward[node] /= sum;
        emitted[node] /= sum;
      }
      logWeight += top + Math.log(sum);
    }

    for (let t = last; t >= 0; t--) {
      for (let node = starts[t]; node < starts[t + 1]; node++) {
        let leaving = t === last ? 1 : 0;
        for (let next = starts[t + 1]; t < last && next < starts[t + 2]; next++) {
          const step = firstSteps[next] + node - starts[t];
          const weight = weights[step] * emitted[next] * backward[next];
          leaving += weight;
          if (gradScale) grad[steps[step]] += gradScale * forward[node] * weight;
        }
        backward[node] = leaving;
        forward[node] *= leaving;
        if (gradScale && t === 0) grad[steps[firstSteps[node]]] += gradScale * forward[node];
        if (gradScale && t === last) grad[steps[toEnd + node]] += gradScale * forward[node];
      }
    }
    return { logWeight, marginals: forward };
  }

  /** The labels of the best path. */
  viterbi(): number[] {
    const { steps, firstSteps } = this;
    const { starts, labels, scores } = this.lattice;
    const { data } = this.transitions;
    const length = starts.length - 1;
    // The end is one more node, after the last token.
    const best = scores.concat(0);
    const cameFrom = firstSteps.slice();
    for (let node = 0; node < starts[1]; node++) best[node] += data[steps[firstSteps[node]]];
    for (let t = 1; t <= length; t++) {
      for (let node = starts[t]; node < (t < length ? starts[t + 1] : best.length); node++) {
        let most = -Infinity;
        cameFrom[node] = starts[t - 1];
        for (let before = starts[t - 1], step = firstSteps[node]; before < starts[t]; before++) {
          const score = best[before] + data[steps[step++]];
          if (score <= most) continue;
          most = score;
          cameFrom[node] = before;
        }
        best[node] += most;
      }
    }
    const path = starts.slice(1);
    for (let t = length - 1, node = cameFrom[labels.length]; t >= 0; node = cameFrom[node], t--) path[t] = labels[node];
    return path;
  }
}
