import { defineConfig } from 'vitest/config';
import base from '../vitest.config.js';

export default defineConfig({
  test: {
    ...base.test,
    include: ['runtimes/*.test.ts'],
    globalSetup: 'runtimes/setup.ts',
    // One per core, where Vitest would leave one idle: these tests only wait for other programs.
    maxWorkers: '100%',
  },
});
