// Which builds of the kernels this machine can run, and how.
import { describe } from 'vitest';
import { runnableBuilds } from '../../../scripts/lib/addon-builds.js';
import { ARM_BUILDS, type ArmBuild } from '../../../scripts/lib/emulation.js';
import type { Vectors } from './sanitized.js';

export function isEmulated(build: string): build is ArmBuild {
  return ARM_BUILDS.some((name) => name === build);
}

/**
 * No emulator at hand runs AVX-512, and CI cannot choose its processor. So the checks of that one
 * build may be left out, with a notice. Any other that cannot run fails.
 */
export function describeBuild(title: string, build: Vectors, tests: () => void): void {
  const isMissing = build === 'avx512vl' && !runnableBuilds().includes(build);
  if (isMissing) process.stderr.write(`NOT CHECKED, as this processor lacks AVX-512VL: ${title}\n`);
  describe.skipIf(isMissing)(title, tests);
}
