import { type NewHopeName, newHopeFamily } from '../families/newhope.js';
import { loadFromFamily } from '../load.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';

export type * from '../types.js';
export type { NewHopeName as KemName };

const simd = () => import('../../wasm/newhope.simd.wasm');

/** Loads a NewHope or JarJar scheme. A bundle that imports only this entry holds no other family. */
export function loadKem(name: NewHopeName, options?: LoadOptions): Promise<Kem> {
  return loadFromFamily(newHopeFamily, simd, name, options);
}
