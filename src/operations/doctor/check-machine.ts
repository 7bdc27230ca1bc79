import { availableParallelism, totalmem } from 'node:os';
import { loadModel } from '../../model/load.js';
import { loadBackend } from '../../nn/backend.js';
import { caught, counted, type Diagnoses } from './diagnosis.js';

/** All that cleaning files needs. */
export async function* checkMachine(modelPath?: string): Diagnoses {
  const size = `${counted(availableParallelism(), 'core')}, ${(totalmem() / 2 ** 30).toFixed(0)} GB`;
  yield { status: 'ok', subject: 'Node', detail: `${process.version} on ${process.platform}-${process.arch}, ${size}` };
  yield* caught('TensorFlow', checkBackend());
  if (modelPath) yield* caught('Model', checkModel(modelPath));
}

async function* checkBackend(): Diagnoses {
  const { name, notice } = await loadBackend();
  const detail = `the ${name} backend is in use`;
  yield { status: notice ? 'warn' : 'ok', subject: 'TensorFlow', detail: notice ? `${detail}. ${notice}` : detail };
}

async function* checkModel(path: string): Diagnoses {
  const { version, pairs, slots } = (await loadModel(path)).info;
  const learned = slots.filter(({ status }) => status === 'learned').length;
  const detail = `${version}, which learned ${learned} of ${counted(slots.length, 'slot')} from ${counted(pairs, 'pair')}`;
  yield { status: 'ok', subject: 'Model', detail };
}
