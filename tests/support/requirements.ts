import { existsSync, readFileSync } from 'node:fs';
import { addonCompiler } from '../../scripts/lib/addon.js';
import { fromRoot } from '../../scripts/lib/paths.js';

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
  const usable = addonCompiler() && /\bavx2\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
  return have('a C compiler on Linux with AVX2', usable);
}

/** The backends to test here. */
export function testedBackends() {
  const wasm = ['wasm-simd', 'wasm'] as const;
  return haveAvx2Compiler() ? (['native-avx2', ...wasm] as const) : wasm;
}

/** A folder of outside test vectors, which is not part of the repository. */
export function outsideVectors(folder: string): string | undefined {
  const path = `${process.env.LATTICE_KEM_VECTORS ?? fromRoot('../shared/vectors')}/${folder}`;
  if (existsSync(path)) return path;
  console.warn(`Skipping the tests that read ${path}; set LATTICE_KEM_VECTORS to their folder.`);
  return undefined;
}
