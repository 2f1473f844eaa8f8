import { type FrodoName, frodoFamily } from '../families/frodo.js';
import { loadFromFamily } from '../load.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';

export type * from '../types.js';
export type { FrodoName as KemName };

const simd = () => import('../../wasm/frodo.simd.wasm');

/** Loads a Frodo or FrodoKEM scheme. A bundle that imports only this entry holds no other family. */
export function loadKem(name: FrodoName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(frodoFamily, simd, name, options);
}
