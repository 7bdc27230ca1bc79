import { L2gaError } from '../../util/error.js';
import { defineCommand } from '../command.js';
import { toggle } from '../setting.js';
import { say } from '../terminal.js';

export const setupNative = defineCommand({
  name: 'setup-native',
  summary: "Build the native TensorFlow backend, where tfjs-node's own download failed",
  settings: { orWasm: toggle('Where it cannot be built, say that WASM will be used, and succeed') },
  async run({ orWasm }) {
    const { openBackend } = await import('../../nn/backend.js');
    const { buildAddon } = await import('../../nn/setup-native.js');
    try {
      await openBackend('native').catch(() => {
        buildAddon(say);
        return openBackend('native');
      });
      say('Native TensorFlow is ready.');
    } catch (error) {
      if (!orWasm || !(error instanceof L2gaError)) throw error;
      say(error.message);
      say(
        `There is no native TensorFlow on this ${process.platform}-${process.arch} machine, so l2ga will run on WASM.`,
      );
    }
  },
});
