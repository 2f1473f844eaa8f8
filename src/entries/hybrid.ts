import simd from '../../wasm/hybrid.simd.wasm';
import { loadFromFamily, loadFromFamilySync } from '../core/load.js';
import type { Kem, LoadOptions } from '../core/types.js';
import { type HybridName, hybridFamily } from '../families/hybrid.js';

export { KemError, type KemErrorCode } from '../base/errors.js';
export { withX25519 } from '../combiner/with-x25519.js';
export type * from '../core/types.js';
export type { HybridName as KemName };

/**
 * Loads X-Wing or X25519MLKEM768. A bundle that imports only this entry holds no other family.
 *
 * @throws {KemError} `ERR_UNKNOWN_SCHEME`, `ERR_INSECURE_SCHEME` without `allowInsecure`,
 * `ERR_INVALID_OPTION`, `ERR_BACKEND_UNAVAILABLE` or `ERR_OUT_OF_MEMORY`.
 */
export function loadKem(name: HybridName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(hybridFamily, simd, name, options);
}

/**
 * As `loadKem`, without a promise.
 *
 * @throws {KemError} What `loadKem` throws, and `ERR_BACKEND_UNAVAILABLE` where only the module
 * without SIMD can run.
 */
export function loadKemSync(name: HybridName, options?: LoadOptions): Kem {
  return loadFromFamilySync(hybridFamily, simd, name, options);
}
