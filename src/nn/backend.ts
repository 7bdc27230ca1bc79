import { L2gaError, messageOf } from '../util/error.js';
import type { Kernels } from './kernels.js';
import { loadAddon } from './native-addon.js';
import { nativeKernels } from './native-kernels.js';

export interface Backend {
  name: 'native' | 'wasm';
  kernels: Kernels;
  /** One line for the user, where the slow backend was not their choice. */
  notice?: string;
}

async function wasm(notice?: string): Promise<Backend> {
  const { wasmKernels } = await import('./wasm-kernels.js');
  return { name: 'wasm', kernels: await wasmKernels(), notice };
}

/** `choice` is `auto`, `native` or `wasm`. */
export async function openBackend(choice: string): Promise<Backend> {
  if (choice === 'wasm') return wasm();
  if (choice !== 'native' && choice !== 'auto') {
    throw new L2gaError('usage', `L2GA_BACKEND is "${choice}"; it can be auto, native or wasm.`);
  }
  try {
    return { name: 'native', kernels: nativeKernels(loadAddon()) };
  } catch (cause) {
    const cure = 'Run `l2ga setup-native` (in a checkout, `npm run setup:native`)';
    if (choice === 'auto') return wasm(`TensorFlow is running on WASM. ${cure} for the faster native backend.`);
    throw new L2gaError('no-native-backend', `Native TensorFlow does not load: ${messageOf(cause)}. ${cure}.`, {
      cause,
    });
  }
}

let chosen: Promise<Backend> | undefined;

/** This process's backend. */
export function loadBackend(): Promise<Backend> {
  return (chosen ??= openBackend(process.env.L2GA_BACKEND || 'auto'));
}
