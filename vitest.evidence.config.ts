import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['evidence/*.test.ts'],
    maxWorkers: 2,
    // Most of the time goes to compiling the kernels, four times over.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    // Node itself loads the built package, as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
  },
});
