// Which builds of the kernels this machine can run, and how.
import { readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { runnableBuilds } from '../../../scripts/lib/addon-builds.js';
import { ARM_BUILDS, type ArmBuild } from '../../../scripts/lib/emulation.js';

export function isEmulated(build: string): build is ArmBuild {
  return ARM_BUILDS.some((name) => name === build);
}

export function usesAvx512(build: string): boolean {
  return build.startsWith('avx512');
}

/** What a build's kernels would use if this processor had it, by Linux's names. */
export function missingFeatures(build: string): string[] {
  if (isEmulated(build)) return [];
  const present = readFileSync('/proc/cpuinfo', 'utf8').split(/\s/);
  const optional = usesAvx512(build) ? ['vaes', 'avx512_vbmi2'] : ['vaes'];
  return optional.filter((feature) => !present.includes(feature));
}

/** Written past the test runner, which shows no output of tests that it skips. */
export function reportUnchecked(what: string, missing: string): void {
  process.stderr.write(`NOT CHECKED, as this processor lacks ${missing}: ${what}\n`);
}

/**
 * No emulator at hand runs AVX-512, and CI cannot choose its processor. So the checks of those
 * builds may be left out, with a notice. Any other that cannot run fails.
 */
export function describeBuild(title: string, build: string, tests: () => void): void {
  const isMissing = usesAvx512(build) && !runnableBuilds().some((name) => name === build);
  if (isMissing) reportUnchecked(title, build);
  describe.skipIf(isMissing)(title, tests);
}
