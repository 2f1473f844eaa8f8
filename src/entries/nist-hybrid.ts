import simd from '../../wasm/nist-hybrid.simd.wasm';
import { loadFromFamily, loadFromFamilySync } from '../core/load.js';
import type { Kem, LoadOptions } from '../core/types.js';
import { type NistHybridName, nistHybridFamily } from '../families/nist-hybrid.js';

export { KemError, type KemErrorCode } from '../base/errors.js';

export type * from '../core/types.js';
export type { NistHybridName as KemName };

/** Loads MLKEM768-P256 or MLKEM1024-P384. A bundle with only this entry holds no other family. */
export function loadKem(name: NistHybridName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(nistHybridFamily, simd, name, options);
}

/** As `loadKem`, without a promise. It throws where only the module without SIMD can run. */
export function loadKemSync(name: NistHybridName, options?: LoadOptions): Kem {
  return loadFromFamilySync(nistHybridFamily, simd, name, options);
}
