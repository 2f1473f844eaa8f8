import { mlKemHost } from '../families/ml-kem.js';
import { loadScheme } from '../load.js';
import { findScheme } from '../schemes/lookup.js';
import { type MlKemName, mlKemSchemes } from '../schemes/ml-kem.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';
export type * from '../types.js';
export type { MlKemName as KemName };

/** Loads an ML-KEM scheme. A bundle that imports only this entry holds no other family. */
export async function loadKem(name: MlKemName, options?: LoadOptions): Promise<Kem> {
  return loadScheme(findScheme(name, mlKemSchemes, 'lattice-kem/ml-kem'), mlKemHost, options);
}
