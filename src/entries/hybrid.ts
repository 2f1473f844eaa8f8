import simd from '../../wasm/hybrid.simd.wasm';
import { type HybridName, hybridFamily } from '../families/hybrid.js';
import { loadFromFamily, loadFromFamilySync } from '../load.js';
import type { Kem, LoadOptions } from '../types.js';

export { withX25519 } from '../combiner/with-x25519.js';
export { KemError, type KemErrorCode } from '../errors.js';
export type * from '../types.js';
export type { HybridName as KemName };

/** Loads X-Wing or X25519MLKEM768. A bundle that imports only this entry holds no other family. */
export function loadKem(name: HybridName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(hybridFamily, simd, name, options);
}

/** As `loadKem`, without a promise. It throws where only the module without SIMD can run. */
export function loadKemSync(name: HybridName, options?: LoadOptions): Kem {
  return loadFromFamilySync(hybridFamily, simd, name, options);
}
