import { describe, expect, it } from 'vitest';
import { openBackend } from '../../src/nn/backend.js';
import { attentionPool, biLstm, dropout, gather, innerProducts, linear, maxPool } from '../../src/nn/layers.js';
import { Matrix } from '../../src/nn/matrix.js';
import { adam, sgd } from '../../src/nn/optimizer.js';
import { seededRandom } from '../../src/util/random.js';
import { BACKENDS, expectClose, expectGradient, HAS_NATIVE, lossOf, randomMatrix } from './support.js';

const bounds = [0, 3, 4, 9];
const lstmWeights = () => [0, 1].map(() => ({ weight: randomMatrix(5 + 3, 12), bias: randomMatrix(1, 12) }));

describe('gradients equal finite differences', () => {
  it('gather', () => {
    const [a, b] = [randomMatrix(3, 2), randomMatrix(4, 3)];
    expectGradient(
      [a, b],
      lossOf((tape) => gather(4, [{ table: a, rows: [2, 0, 2, 1] }, { table: b }], tape)),
    );
  });

  it('dropout', () => {
    const x = randomMatrix(4, 5);
    expectGradient(
      [x],
      lossOf((tape) => dropout(x, 0.3, seededRandom(1), tape)),
    );
  });

  it('max pooling', () => {
    const x = randomMatrix(9, 3);
    expectGradient(
      [x],
      lossOf((tape) => maxPool(x, bounds, tape)),
      { step: 1e-3 },
    );
  });

  it('self-attention', () => {
    const [x, query] = [randomMatrix(9, 4), randomMatrix(1, 4)];
    expectGradient(
      [x, query],
      lossOf((tape) => attentionPool(x, bounds, query, tape)),
    );
  });
});

describe.each(BACKENDS)('on %s', (name) => {
  it('a linear layer has the right gradient, for more rows than one product takes', async () => {
    const { kernels } = await openBackend(name);
    const [x, weight, bias] = [randomMatrix(500, 2), randomMatrix(2, 3), randomMatrix(1, 3)];
    expectGradient(
      [x, weight, bias],
      lossOf((tape) => linear(kernels, x, weight, bias, tape)),
      { step: 0.1, entries: 20 },
    );
  });

  it('inner products have the right gradient', async () => {
    const { kernels } = await openBackend(name);
    const [a, b] = [randomMatrix(5, 3), randomMatrix(2, 3)];
    expectGradient(
      [a, b],
      lossOf((tape) => innerProducts(kernels, a, b, tape)),
    );
  });

  it('the BiLSTM has the right gradient', async () => {
    const { kernels } = await openBackend(name);
    const [x, weights] = [randomMatrix(9, 5), lstmWeights()];
    expectGradient(
      [x, ...weights.flatMap(Object.values)],
      lossOf((tape) => biLstm(kernels, x, bounds, weights, tape)),
    );
  });

  it('a batch gives what one sequence at a time does', async () => {
    const { kernels } = await openBackend(name);
    const [x, weights] = [randomMatrix(9, 5), lstmWeights()];
    const alone = [0, 1, 2].flatMap((s) => [
      ...biLstm(kernels, x.slice(bounds[s], bounds[s + 1]), [0, bounds[s + 1] - bounds[s]], weights).data,
    ]);
    expectClose(biLstm(kernels, x, bounds, weights).data, alone, 1e-6);
  });
});

it.runIf(HAS_NATIVE)('the fused LSTM gives what the hand-batched one does', async () => {
  const [x, weights] = [randomMatrix(9, 5), lstmWeights()];
  const [native, wasm] = await Promise.all(BACKENDS.map(openBackend));
  expectClose(biLstm(native.kernels, x, bounds, weights).data, biLstm(wasm.kernels, x, bounds, weights).data, 1e-5);
});

it('an unknown backend is refused by name', async () => {
  await expect(openBackend('gpu')).rejects.toThrow(/L2GA_BACKEND is "gpu"/);
});

it('a gradient is clipped to a norm of 5', () => {
  const weight = new Matrix(1, 2);
  weight.grad.set([300, 400]);
  sgd([weight])(1);
  expect([...weight.data, ...weight.grad]).toEqual([-3, -4, 0, 0]);
});

it('Adam finds a minimum', () => {
  const weight = new Matrix(1, 1);
  const step = adam([weight]);
  for (let i = 0; i < 300; i++) {
    weight.grad[0] = weight.data[0] - 2;
    step(0.05);
  }
  expect(weight.data[0]).toBeCloseTo(2, 2);
});

it.each(BACKENDS)('a product with a long inner size is right on %s, either way round', async (name) => {
  const { kernels } = await openBackend(name);
  const transposed = ({ rows, cols, data }) =>
    new Matrix(
      cols,
      rows,
      data.map((_, i) => data[(i % rows) * cols + Math.floor(i / rows)]),
    );
  const [a, b] = [randomMatrix(3, 500), randomMatrix(500, 2)];
  const expected = Array.from({ length: 6 }, (_, i) =>
    a.row(i >> 1).reduce((sum, each, k) => sum + each * b.row(k)[i & 1], 0),
  );
  for (const flipA of [false, true])
    for (const flipB of [false, true])
      expectClose(kernels.matMul(flipA ? transposed(a) : a, flipB ? transposed(b) : b, flipA, flipB).data, expected);
});
