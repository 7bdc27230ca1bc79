import { lengthened } from './matrix.js';

/** Weights and their gradient. More may be added between steps. */
export interface Trainable {
  readonly data: Float32Array;
  readonly grad: Float32Array;
}

const MAX_GRADIENT_NORM = 5;

/** Takes one step at `rate`, and clears the gradients. */
export type Optimizer = (rate: number) => void;

/** What to multiply the gradients by, so that their norm is at most MAX_GRADIENT_NORM. */
function clipScale(weights: readonly Trainable[]): number {
  let squares = 0;
  for (const { grad } of weights) for (let i = 0; i < grad.length; i++) squares += grad[i] * grad[i];
  return Math.min(1, MAX_GRADIENT_NORM / Math.sqrt(squares));
}

export function sgd(weights: readonly Trainable[]): Optimizer {
  return (rate) => {
    const step = rate * clipScale(weights);
    for (const { data, grad } of weights) {
      for (let i = 0; i < data.length; i++) data[i] -= step * grad[i];
      grad.fill(0);
    }
  };
}

/** Lazy Adam: a weight with no gradient, such as the embedding of a word that the batch lacks, is left alone. */
export function adam(weights: readonly Trainable[]): Optimizer {
  const moments = weights.map(({ data }) => [new Float32Array(data.length), new Float32Array(data.length)]);
  let steps = 0;
  return (rate) => {
    const scale = clipScale(weights);
    steps++;
    const step = (rate * Math.sqrt(1 - 0.99 ** steps)) / (1 - 0.9 ** steps);
    weights.forEach(({ data, grad }, w) => {
      if (moments[w][0].length < data.length) moments[w] = moments[w].map((each) => lengthened(each, data.length));
      const [mean, square] = moments[w];
      for (let i = 0; i < data.length; i++) {
        if (grad[i] === 0) continue;
        const g = grad[i] * scale;
        mean[i] = 0.9 * mean[i] + 0.1 * g;
        square[i] = 0.99 * square[i] + 0.01 * g * g;
        data[i] -= (step * mean[i]) / (Math.sqrt(square[i]) + 1e-7);
        grad[i] = 0;
      }
    });
  };
}
