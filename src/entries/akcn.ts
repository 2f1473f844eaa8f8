import { akcnHost } from '../families/akcn.js';
import { loadScheme } from '../load.js';
import { type AkcnName, akcnSchemes } from '../schemes/akcn.js';
import { findScheme } from '../schemes/lookup.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';
export type * from '../types.js';
export type { AkcnName as KemName };

/** Loads an AKCN-E8 scheme. A bundle that imports only this entry holds no other family. */
export async function loadKem(name: AkcnName, options?: LoadOptions): Promise<Kem> {
  return loadScheme(findScheme(name, akcnSchemes, 'lattice-kem/akcn'), akcnHost, options);
}
