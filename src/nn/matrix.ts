/** A row-major matrix, and the gradient of the loss with respect to it. */
export class Matrix {
  private gradient: Float32Array | undefined;

  constructor(
    readonly rows: number,
    readonly cols: number,
    readonly data: Float32Array = new Float32Array(rows * cols),
  ) {}

  /** Made on first use, so that cleaning never pays for it. */
  get grad(): Float32Array {
    return (this.gradient ??= new Float32Array(this.data.length));
  }

  addGrad(part: Float32Array): void {
    const { grad } = this;
    for (let i = 0; i < part.length; i++) grad[i] += part[i];
  }

  /** A view of some rows, with a gradient of its own. */
  slice(from: number, to: number): Matrix {
    return new Matrix(Math.min(to, this.rows) - from, this.cols, this.data.subarray(from * this.cols, to * this.cols));
  }

  /** A copy of some columns. */
  columns(from: number, to: number): Matrix {
    const part = new Matrix(this.rows, Math.min(to, this.cols) - from);
    for (let r = 0; r < this.rows; r++)
      part.data.set(this.data.subarray(r * this.cols + from, r * this.cols + from + part.cols), r * part.cols);
    return part;
  }

  row(index: number): Float32Array {
    return this.data.subarray(index * this.cols, (index + 1) * this.cols);
  }
}

/** The backward passes of the operations run so far. An operation that is given no tape only runs forward. */
export type Tape = (() => void)[];

export function backward(tape: Tape): void {
  while (tape.length) tape.pop()?.();
}

/** Sequences laid end to end in a matrix: sequence `s` has the rows from `bounds[s]` up to `bounds[s + 1]`. */
export type Bounds = readonly number[];

export function boundsOf(sequences: readonly { length: number }[]): Bounds {
  const bounds = [0];
  for (const { length } of sequences) bounds.push(bounds[bounds.length - 1] + length);
  return bounds;
}

/** A copy with zeros after it, up to `length`. */
export function lengthened(numbers: Float32Array, length: number): Float32Array<ArrayBuffer> {
  const longer = new Float32Array(length);
  longer.set(numbers);
  return longer;
}

export function dot(a: Float32Array, aAt: number, b: Float32Array, bAt: number, length: number): number {
  // Four running sums, so that one addition need not wait for the last.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    first += a[aAt + i] * b[bAt + i];
    second += a[aAt + i + 1] * b[bAt + i + 1];
    third += a[aAt + i + 2] * b[bAt + i + 2];
    fourth += a[aAt + i + 3] * b[bAt + i + 3];
  }
  for (; i < length; i++) first += a[aAt + i] * b[bAt + i];
  return first + second + third + fourth;
}

/** to[toAt..] += scale * from[fromAt..] */
export function addScaled(
  to: Float32Array,
  toAt: number,
  scale: number,
  from: Float32Array,
  fromAt: number,
  length: number,
): void {
  for (let i = 0; i < length; i++) to[toAt + i] += scale * from[fromAt + i];
}

export const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

/** Turns scores into probabilities, in place. */
export function softmax(scores: number[]): number[] {
  let top = -Infinity;
  for (let i = 0; i < scores.length; i++) if (scores[i] > top) top = scores[i];
  let sum = 0;
  for (let i = 0; i < scores.length; i++) sum += scores[i] = Math.exp(scores[i] - top);
  for (let i = 0; i < scores.length; i++) scores[i] /= sum;
  return scores;
}
