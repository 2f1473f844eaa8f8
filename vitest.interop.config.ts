import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// These tests need the Rust peers, so their names keep them out of `npm test`.
export default defineConfig({ test: { ...base.test, include: ['tests/interop/*.interop.ts'] } });
