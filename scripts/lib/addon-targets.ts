// Every platform that the addon is built for, and the builds of the kernels that each file holds.
import { fromRoot } from './paths.js';

const AVX2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-maes', '-mpopcnt'];
/** Some processors lower their clock for 512-bit vectors, so the compiler must not choose them. */
const AVX512VL = [...AVX2, '-mavx512vl', '-mavx512bw', '-mavx512dq', '-mprefer-vector-width=256'];

/** Each build's flags, which its `processor_runs_<name>` in native/node/processor.h must cover. */
export const BUILDS = {
  avx2: AVX2,
  avx512vl: AVX512VL,
  avx512ifma: [...AVX512VL, '-mavx512ifma'],
  neon: ['-march=armv8-a+aes'],
  neon_sha3: ['-march=armv8-a+aes+sha3'],
};
export type BuildName = keyof typeof BUILDS;

export interface Target {
  readonly format: 'elf' | 'pe';
  readonly flags: readonly string[];
  /** Fastest first. */
  readonly builds: readonly BuildName[];
}

/** Gathers are slow on many processors, and the Downfall attack leaks through them. */
const NO_GATHERS = ['-mno-gather', '-mno-scatter'];

/** By Node's `process.platform` and `process.arch`. */
export const TARGETS = {
  'linux-x64': {
    format: 'elf',
    flags: ['--target=x86_64-linux-gnu', '-fPIC', ...NO_GATHERS],
    builds: ['avx512ifma', 'avx512vl', 'avx2'],
  },
  'linux-arm64': {
    format: 'elf',
    flags: ['--target=aarch64-linux-gnu', '-fPIC'],
    builds: ['neon_sha3', 'neon'],
  },
  'win32-x64': {
    format: 'pe',
    flags: ['--target=x86_64-pc-windows-msvc', '-mno-incremental-linker-compatible', ...NO_GATHERS],
    builds: ['avx512ifma', 'avx512vl', 'avx2'],
  },
} satisfies Record<string, Target>;

export type TargetName = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as TargetName[];

/** The committed file. */
export function addonPath(target: TargetName, folder = 'native/node'): string {
  return fromRoot(folder, `${target}.node`);
}

/** Its copy in the package. */
export function shippedPath(target: string): string {
  return fromRoot('prebuilds', target, 'lattice-kem.node');
}
