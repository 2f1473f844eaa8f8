import simd from '../../wasm/akcn.simd.wasm';
import { type AkcnName, akcnFamily } from '../families/akcn.js';
import { loadFromFamily, loadFromFamilySync } from '../load.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';

export type * from '../types.js';
export type { AkcnName as KemName };

/** Loads an AKCN-E8 scheme. A bundle that imports only this entry holds no other family. */
export function loadKem(name: AkcnName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(akcnFamily, simd, name, options);
}

/** As `loadKem`, without a promise. It throws where only the module without SIMD can run. */
export function loadKemSync(name: AkcnName, options?: LoadOptions): Kem {
  return loadFromFamilySync(akcnFamily, simd, name, options);
}
