import simd from '../../wasm/akcn.simd.wasm';
import { loadFromFamily, loadFromFamilySync } from '../core/load.js';
import type { Kem, LoadOptions } from '../core/types.js';
import { type AkcnName, akcnFamily } from '../families/akcn.js';

export { KemError, type KemErrorCode } from '../base/errors.js';

export type * from '../core/types.js';
export type { AkcnName as KemName };

/**
 * Loads an AKCN-E8 scheme. A bundle that imports only this entry holds no other family.
 *
 * @throws {KemError} `ERR_UNKNOWN_SCHEME`, `ERR_INSECURE_SCHEME` without `allowInsecure`,
 * `ERR_INVALID_OPTION`, `ERR_BACKEND_UNAVAILABLE` or `ERR_OUT_OF_MEMORY`.
 */
export function loadKem(name: AkcnName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(akcnFamily, simd, name, options);
}

/**
 * As `loadKem`, without a promise.
 *
 * @throws {KemError} What `loadKem` throws, and `ERR_BACKEND_UNAVAILABLE` where only the module
 * without SIMD can run.
 */
export function loadKemSync(name: AkcnName, options?: LoadOptions): Kem {
  return loadFromFamilySync(akcnFamily, simd, name, options);
}
