import { type MlKemName, mlKemFamily } from '../families/ml-kem.js';
import { loadFromFamily } from '../load.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';

export type * from '../types.js';
export type { MlKemName as KemName };

const simd = () => import('../../wasm/ml-kem.simd.wasm');

/** Loads an ML-KEM scheme. A bundle that imports only this entry holds no other family. */
export function loadKem(name: MlKemName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(mlKemFamily, simd, name, options);
}
