// Each layer's backward pass stands under its forward pass, and is tested against finite differences.
import type { Kernels, LstmWeights } from './kernels.js';
import { addScaled, type Bounds, dot, Matrix, softmax, type Tape } from './matrix.js';
import type { Random } from '../util/random.js';

/** Rows of several tables side by side: output row `r` joins row `rows[r]` of each. With no `rows`, it is row `r`. */
export function gather(count: number, parts: { table: Matrix; rows?: ArrayLike<number> }[], tape?: Tape): Matrix {
  const output = new Matrix(
    count,
    parts.reduce((sum, { table }) => sum + table.cols, 0),
  );
  let offset = 0;
  for (const { table, rows } of parts) {
    const start = offset;
    const { cols } = table;
    copyRows(table.data, rows, cols, output, start);
    tape?.push(() => {
      const [grad, from] = [table.grad, output.grad];
      for (let r = 0; r < count; r++)
        addScaled(grad, (rows ? rows[r] : r) * cols, 1, from, r * output.cols + start, cols);
    });
    offset += cols;
  }
  return output;
}

function copyRows(
  from: Float32Array,
  rows: ArrayLike<number> | undefined,
  cols: number,
  to: Matrix,
  offset: number,
): void {
  const { data } = to;
  for (let r = 0; r < to.rows; r++) {
    const source = (rows ? rows[r] : r) * cols;
    const target = r * to.cols + offset;
    // A view costs as much as copying about 30 numbers one by one.
    if (cols > 30) data.set(from.subarray(source, source + cols), target);
    else for (let c = 0; c < cols; c++) data[target + c] = from[source + c];
  }
}

/** x · weight + bias */
export function linear(kernels: Kernels, x: Matrix, weight: Matrix, bias: Matrix, tape?: Tape): Matrix {
  const output = kernels.matMul(x, weight);
  const { rows, cols } = output;
  for (let r = 0; r < rows; r++) addScaled(output.data, r * cols, 1, bias.data, 0, cols);
  tape?.push(() => {
    const grad = new Matrix(rows, cols, output.grad);
    x.addGrad(kernels.matMul(grad, weight, false, true).data);
    weight.addGrad(kernels.matMul(x, grad, true).data);
    for (let r = 0; r < rows; r++) addScaled(bias.grad, 0, 1, grad.data, r * cols, cols);
  });
  return output;
}

/** Each row of `a` times each row of `b`. [a's rows, b's rows] */
export function innerProducts(kernels: Kernels, a: Matrix, b: Matrix, tape?: Tape): Matrix {
  if (!b.rows) return new Matrix(a.rows, 0);
  const output = kernels.matMul(a, b, false, true);
  tape?.push(() => {
    const grad = new Matrix(a.rows, b.rows, output.grad);
    a.addGrad(kernels.matMul(grad, b).data);
    b.addGrad(kernels.matMul(grad, a, true).data);
  });
  return output;
}

export function dropout(x: Matrix, rate: number, random: Random, tape: Tape): Matrix {
  const output = new Matrix(x.rows, x.cols);
  const scales = new Float32Array(x.data.length);
  for (let i = 0; i < scales.length; i++) {
    scales[i] = Number(random() >= rate) / (1 - rate);
    output.data[i] = x.data[i] * scales[i];
  }
  tape.push(() => {
    const [grad, from] = [x.grad, output.grad];
    for (let i = 0; i < scales.length; i++) grad[i] += from[i] * scales[i];
  });
  return output;
}

/** The tanh of each column's maximum over each sequence. [rows, cols] to [sequences, cols]. */
export function maxPool(x: Matrix, bounds: Bounds, tape?: Tape): Matrix {
  const { cols, data } = x;
  const output = new Matrix(bounds.length - 1, cols);
  const winners = new Int32Array(output.data.length);
  for (let s = 0; s < output.rows; s++) {
    for (let c = 0; c < cols; c++) {
      let best = bounds[s] * cols + c;
      for (let at = best + cols; at < bounds[s + 1] * cols; at += cols) if (data[at] > data[best]) best = at;
      winners[s * cols + c] = best;
      output.data[s * cols + c] = Math.tanh(data[best]);
    }
  }
  tape?.push(() => winners.forEach((at, i) => (x.grad[at] += output.grad[i] * (1 - output.data[i] ** 2))));
  return output;
}

/** Self-attention: each sequence's rows, weighted by softmax(row · query). [rows, cols] to [sequences, cols]. */
export function attentionPool(x: Matrix, bounds: Bounds, query: Matrix, tape?: Tape): Matrix {
  const { cols, data } = x;
  const output = new Matrix(bounds.length - 1, cols);
  const weights = new Float64Array(x.rows);
  for (let s = 0; s < output.rows; s++) {
    const scores = Array.from({ length: bounds[s + 1] - bounds[s] }, (_, i) =>
      dot(data, (bounds[s] + i) * cols, query.data, 0, cols),
    );
    weights.set(softmax(scores), bounds[s]);
    for (let r = bounds[s]; r < bounds[s + 1]; r++) addScaled(output.data, s * cols, weights[r], data, r * cols, cols);
  }
  tape?.push(() => {
    for (let s = 0; s < output.rows; s++) {
      const mean = dot(output.grad, s * cols, output.data, s * cols, cols);
      for (let r = bounds[s]; r < bounds[s + 1]; r++) {
        const scoreGrad = weights[r] * (dot(output.grad, s * cols, data, r * cols, cols) - mean);
        addScaled(x.grad, r * cols, weights[r], output.grad, s * cols, cols);
        addScaled(x.grad, r * cols, scoreGrad, query.data, 0, cols);
        addScaled(query.grad, 0, scoreGrad, data, r * cols, cols);
      }
    }
  });
  return output;
}

/** [rows, inputs] to [rows, 2 * units]. Padding always comes last, so a sequence never depends on its batch. */
export function biLstm(kernels: Kernels, x: Matrix, bounds: Bounds, weights: LstmWeights[], tape?: Tape): Matrix {
  const batch = bounds.length - 1;
  let steps = 0;
  for (let s = 0; s < batch; s++) steps = Math.max(steps, bounds[s + 1] - bounds[s]);

  const directions = weights.map((direction, reversed) => {
    const sourceOf = new Int32Array(steps * batch);
    const placeOf = new Int32Array(x.rows);
    for (let s = 0; s < batch; s++) {
      for (let row = bounds[s]; row < bounds[s + 1]; row++) {
        placeOf[row] = (reversed ? bounds[s + 1] - 1 - row : row - bounds[s]) * batch + s;
        sourceOf[placeOf[row]] = row;
      }
    }
    const timeMajor = gather(sourceOf.length, [{ table: x, rows: sourceOf }], tape);
    const { output, backward } = kernels.lstm(timeMajor, steps, direction, tape !== undefined);
    tape?.push(backward);
    return { table: output, rows: placeOf };
  });
  return gather(x.rows, directions, tape);
}
