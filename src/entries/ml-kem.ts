import simd from '../../wasm/ml-kem.simd.wasm';
import { loadFromFamily, loadFromFamilySync } from '../core/load.js';
import type { Kem, LoadOptions } from '../core/types.js';
import { type MlKemName, mlKemFamily } from '../families/ml-kem.js';

export { KemError, type KemErrorCode } from '../base/errors.js';

export type * from '../core/types.js';
export type { MlKemName as KemName };

/** Loads an ML-KEM scheme. A bundle that imports only this entry holds no other family. */
export function loadKem(name: MlKemName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(mlKemFamily, simd, name, options);
}

/** As `loadKem`, without a promise. It throws where only the module without SIMD can run. */
export function loadKemSync(name: MlKemName, options?: LoadOptions): Kem {
  return loadFromFamilySync(mlKemFamily, simd, name, options);
}
