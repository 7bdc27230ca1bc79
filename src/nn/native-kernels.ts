import type { Kernels, LstmWeights } from './kernels.js';
import { addScaled, Matrix } from './matrix.js';

interface Attribute {
  name: string;
  type: number;
  value: number | boolean;
}

/**
 * The addon inside tfjs-node. Its JavaScript layer has no fused LSTM, takes most of a second to load, and throws on
 * Node 23 and later, so we call the addon itself. package.json pins the version for that reason.
 */
export interface Binding extends Record<`TF_${'FLOAT' | 'INT64' | `ATTR_${'BOOL' | 'TYPE'}`}`, number> {
  createTensor(shape: number[], type: number, values: Float32Array | Int32Array): number;
  deleteTensor(id: number): void;
  tensorDataSync(id: number): Float32Array;
  executeOp(name: string, attributes: Attribute[], inputs: number[], outputs: number): { id: number }[];
}

/**
 * With a larger inner size, a signal during oneDNN's AVX2 product corrupts the heap too (see `loadAddon`).
 * A gradient that sums over all of a batch's tokens, or over all the slots, is therefore taken in parts.
 */
const MAX_INNER_SIZE = 240;

/** Tensors that are freed together. */
class Scope {
  private readonly ids: number[] = [];

  constructor(private readonly binding: Binding) {}

  tensor(shape: number[], values: Float32Array | Int32Array, type = this.binding.TF_FLOAT): number {
    const id = this.binding.createTensor(shape, type, values);
    this.ids.push(id);
    return id;
  }

  run(name: string, attributes: Attribute[], inputs: number[], outputs: number): number[] {
    const float = { name: 'T', type: this.binding.TF_ATTR_TYPE, value: this.binding.TF_FLOAT };
    const ids = this.binding.executeOp(name, [float, ...attributes], inputs, outputs).map(({ id }) => id);
    this.ids.push(...ids);
    return ids;
  }

  free(): void {
    for (const id of this.ids.splice(0)) this.binding.deleteTensor(id);
  }
}

export function nativeKernels(binding: Binding): Kernels {
  const flag = (name: string, value: boolean): Attribute => ({ name, type: binding.TF_ATTR_BOOL, value });

  function matMul(a: Matrix, b: Matrix, transposeA = false, transposeB = false): Matrix {
    const [rows, cols] = [transposeA ? a.cols : a.rows, transposeB ? b.rows : b.cols];
    const inner = transposeA ? a.rows : a.cols;
    if (inner > MAX_INNER_SIZE) {
      const sum = new Matrix(rows, cols);
      for (let from = 0; from < inner; from += MAX_INNER_SIZE) {
        const to = from + MAX_INNER_SIZE;
        const left = transposeA ? a.slice(from, to) : a.columns(from, to);
        const right = transposeB ? b.columns(from, to) : b.slice(from, to);
        const part = matMul(left, right, transposeA, transposeB);
        addScaled(sum.data, 0, 1, part.data, 0, sum.data.length);
      }
      return sum;
    }
    const scope = new Scope(binding);
    const inputs = [a, b].map((each) => scope.tensor([each.rows, each.cols], each.data));
    const [product] = scope.run(
      'MatMul',
      [flag('transpose_a', transposeA), flag('transpose_b', transposeB)],
      inputs,
      1,
    );
    const data = binding.tensorDataSync(product);
    scope.free();
    return new Matrix(rows, cols, data);
  }

  function lstm(
    x: Matrix,
    steps: number,
    { weight, bias }: LstmWeights,
    training: boolean,
  ): ReturnType<Kernels['lstm']> {
    const scope = new Scope(binding);
    const batch = x.rows / steps;
    const units = bias.cols / 4;
    const zeroState = scope.tensor([batch, units], new Float32Array(batch * units));
    const noPeephole = scope.tensor([units], new Float32Array(units));
    const inputs = [
      scope.tensor([], Int32Array.of(steps, 0), binding.TF_INT64),
      scope.tensor([steps, batch, x.cols], x.data),
      ...[zeroState, zeroState],
      scope.tensor([weight.rows, weight.cols], weight.data),
      ...[noPeephole, noPeephole, noPeephole],
      scope.tensor([bias.cols], bias.data),
    ];
    const states = scope.run('BlockLSTMV2', [flag('use_peephole', false)], inputs, 7);
    const output = new Matrix(x.rows, units, binding.tensorDataSync(states[6]));
    if (!training) scope.free();

    const backward = (): void => {
      const cellGrad = scope.tensor([steps, batch, units], new Float32Array(output.data.length));
      const outputGrad = scope.tensor([steps, batch, units], output.grad);
      const known = [...inputs, ...states, cellGrad, outputGrad];
      const grads = scope.run('BlockLSTMGradV2', [flag('use_peephole', false)], known, 8);
      x.addGrad(binding.tensorDataSync(grads[0]));
      weight.addGrad(binding.tensorDataSync(grads[3]));
      bias.addGrad(binding.tensorDataSync(grads[7]));
      scope.free();
    };
    return { output, backward };
  }

  return { matMul, lstm };
}
