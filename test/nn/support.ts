import { expect } from 'vitest';
import { openBackend } from '../../src/nn/backend.js';
import { backward, Matrix } from '../../src/nn/matrix.js';
import { seededRandom } from '../../src/util/random.js';

/** Where it is false, `npm test` has said so, and the tests of the native backend are skipped. */
export const HAS_NATIVE = (await openBackend('auto')).name === 'native';
export const BACKENDS = HAS_NATIVE ? ['native', 'wasm'] : ['wasm'];

const random = seededRandom(7);

export function randomMatrix(rows, cols) {
  return new Matrix(
    rows,
    cols,
    Float32Array.from({ length: rows * cols }, () => 2 * random() - 1),
  );
}

export function expectClose(actual, expected, tolerance = 1e-4) {
  expect(actual.length).toBe(expected.length);
  const gaps = Array.from(actual, (value: number, i) => Math.abs(value - expected[i]));
  expect(Math.max(...gaps)).toBeLessThan(tolerance);
}

/** `loss` adds its gradient to the inputs'. That must be the slope that nudging each entry shows. */
export function expectGradient(inputs, loss, { step = 5e-3, tolerance = 5e-3, entries = Infinity } = {}) {
  for (const input of inputs) input.grad.fill(0);
  loss();
  const claimed = inputs.map((input) => input.grad.slice());
  inputs.forEach(({ data }, which) => {
    const steepest = [...data.keys()]
      .sort((a, b) => Math.abs(claimed[which][b]) - Math.abs(claimed[which][a]))
      .slice(0, entries);
    const slopes = steepest.map((i) => {
      const original = data[i];
      const [above, below] = [step, -step].map((nudge) => ((data[i] = original + nudge), loss()));
      data[i] = original;
      return (above - below) / (2 * step);
    });
    expect(Math.max(...slopes.map(Math.abs))).toBeGreaterThan(2 * tolerance);
    expectClose(
      steepest.map((i) => claimed[which][i]),
      slopes,
      tolerance,
    );
  });
}

/** Makes a loss of a layer: a fixed weighted sum of its output. */
export function lossOf(layer) {
  return () => {
    const tape = [];
    const output = layer(tape);
    output.grad.set(output.data.map((_, i) => Math.cos(i)));
    const loss = output.data.reduce((sum, value, i) => sum + value * Math.cos(i), 0);
    backward(tape);
    return loss;
  };
}
