import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    include: ['test/interop/*.interop.ts'],
    testTimeout: 900_000,
    hookTimeout: 1_800_000,
  },
});
