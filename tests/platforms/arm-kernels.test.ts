// The tests of single kernels, with their range assertions, on NEON.
import { readdirSync, readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { ARM_BUILDS } from '../../scripts/lib/emulation.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { probeOnly } from '../support/probes.js';

probeOnly(ARM_BUILDS.map((build) => `native-${build}`));

for (const file of readdirSync(fromRoot('tests/kernels'))) {
  const path = fromRoot('tests/kernels', file);
  if (file.endsWith('.test.ts') && readFileSync(path, 'utf8').includes('describeProbe(')) {
    describe(file, () => import(path));
  }
}
