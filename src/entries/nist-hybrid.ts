import simd from '../../wasm/nist-hybrid.simd.wasm';
import { loadFromFamily, loadFromFamilySync } from '../core/load.js';
import type { Kem, LoadOptions } from '../core/types.js';
import { type NistHybridName, nistHybridFamily } from '../families/nist-hybrid.js';

export { KemError, type KemErrorCode } from '../base/errors.js';

export type * from '../core/types.js';
export type { NistHybridName as KemName };

/**
 * Loads MLKEM768-P256 or MLKEM1024-P384. A bundle with only this entry holds no other family.
 *
 * @throws {KemError} `ERR_UNKNOWN_SCHEME`, `ERR_INSECURE_SCHEME` without `allowInsecure`,
 * `ERR_INVALID_OPTION`, `ERR_BACKEND_UNAVAILABLE` or `ERR_OUT_OF_MEMORY`.
 */
export function loadKem(name: NistHybridName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(nistHybridFamily, simd, name, options);
}

/**
 * As `loadKem`, without a promise.
 *
 * @throws {KemError} What `loadKem` throws, and `ERR_BACKEND_UNAVAILABLE` where only the module
 * without SIMD can run.
 */
export function loadKemSync(name: NistHybridName, options?: LoadOptions): Kem {
  return loadFromFamilySync(nistHybridFamily, simd, name, options);
}
