import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // Generous, since some tests compile C or start a browser. No test asserts a speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Vitest would leave one core idle, which on two is half of them.
    maxWorkers: '100%',
    // Node itself loads the built package, as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
  },
});
