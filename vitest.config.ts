import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.js';

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // More than the cores of a small machine, since the tests of services mostly wait.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
  },
});
