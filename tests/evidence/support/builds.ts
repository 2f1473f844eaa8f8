// Which builds of the kernels this machine can run, and how.
import { describe } from 'vitest';
import { runnableBuilds } from '../../../scripts/lib/addon-builds.js';
import { ARM_BUILDS, type ArmBuild } from '../../../scripts/lib/emulation.js';

export function isEmulated(build: string): build is ArmBuild {
  return ARM_BUILDS.some((name) => name === build);
}

export function usesAvx512(build: string): boolean {
  return build.startsWith('avx512');
}

/**
 * No emulator at hand runs AVX-512, and CI cannot choose its processor. So the checks of those
 * builds may be left out, with a notice. Any other that cannot run fails.
 */
export function describeBuild(title: string, build: string, tests: () => void): void {
  const isMissing = usesAvx512(build) && !runnableBuilds().some((name) => name === build);
  // Written past the test runner, which shows no output of tests that it skips.
  if (isMissing) process.stderr.write(`NOT CHECKED, as this processor lacks ${build}: ${title}\n`);
  describe.skipIf(isMissing)(title, tests);
}
