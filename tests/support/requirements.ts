import { existsSync } from 'node:fs';
import { NATIVE_BACKEND, runnableBuilds } from '../../scripts/lib/addon-builds.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findCompiler } from '../../scripts/lib/toolchain.js';

/**
 * Says whether tests that need something optional can run. Without it they skip with a notice,
 * except in CI, where nothing may skip.
 */
export function have(what: string, present: unknown): boolean {
  if (present) return true;
  if (process.env.CI) throw new Error(`CI must provide ${what}.`);
  console.warn(`Skipping the tests that need ${what}.`);
  return false;
}

export function haveAvx2Compiler(): boolean {
  const usable = process.platform === 'linux' && process.arch === 'x64' && findCompiler();
  return have('a C compiler on Linux with AVX2', usable && runnableBuilds().length > 0);
}

/** The builds of the addon's kernels to test here, fastest first: all, or `LATTICE_KEM_BUILD`. */
export function testedBuilds() {
  const builds = runnableBuilds();
  return have('a processor that runs the addon', builds.length) ? builds : [];
}

/** The backends to test here. The addon runs the first of `testedBuilds`. */
export function testedBackends() {
  const wasm = ['wasm-simd', 'wasm'] as const;
  return testedBuilds().length ? ([NATIVE_BACKEND, ...wasm] as const) : wasm;
}

/** A folder of outside test vectors, which is not part of the repository. */
export function outsideVectors(folder: string): string | undefined {
  const path = `${process.env.LATTICE_KEM_VECTORS ?? fromRoot('../shared/vectors')}/${folder}`;
  if (existsSync(path)) return path;
  if (process.env.CI && existsSync(fromRoot('../shared'))) throw new Error(`${path} is missing.`);
  console.warn(`Skipping the tests that read ${path}; set LATTICE_KEM_VECTORS to their folder.`);
  return undefined;
}
