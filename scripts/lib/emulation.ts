// Runs programs for Linux on arm64, with Debian's qemu-user and gcc-aarch64-linux-gnu.
import { TARGETS } from './addon-targets.js';

export const ARM_COMPILER = 'aarch64-linux-gnu-gcc';
export const ARM_EMULATOR = 'qemu-aarch64';

export const ARM_BUILDS = TARGETS['linux-arm64'].builds;
export type ArmBuild = (typeof ARM_BUILDS)[number];

/** For each build, a processor on which it is the fastest that runs. The N1 has no SHA3. */
const PROCESSORS: Record<ArmBuild, string> = {
  // SVE and pointer authentication only slow the emulator down.
  neon_sha3: 'max,sve=off,sme=off,pauth=off',
  neon: 'neoverse-n1',
};

export function isArmBuild(name: string): name is ArmBuild {
  return name in PROCESSORS;
}

/** The command to put before a program. */
export function onArm(build: ArmBuild): string[] {
  return [ARM_EMULATOR, '-L', '/usr/aarch64-linux-gnu', '-cpu', PROCESSORS[build]];
}
