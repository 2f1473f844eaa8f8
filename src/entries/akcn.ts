import { type AkcnName, akcnFamily } from '../families/akcn.js';
import { loadFromFamily } from '../load.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';

export type * from '../types.js';
export type { AkcnName as KemName };

const simd = () => import('../../wasm/akcn.simd.wasm');

/** Loads an AKCN-E8 scheme. A bundle that imports only this entry holds no other family. */
export function loadKem(name: AkcnName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(akcnFamily, simd, name, options);
}
