import { frodoHost } from '../families/frodo.js';
import { loadScheme } from '../load.js';
import { type FrodoName, frodoSchemes } from '../schemes/frodo.js';
import { findScheme } from '../schemes/lookup.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';
export type * from '../types.js';
export type { FrodoName as KemName };

/** Loads a Frodo or FrodoKEM scheme. A bundle that imports only this entry holds no other family. */
export async function loadKem(name: FrodoName, options?: LoadOptions): Promise<Kem> {
  return loadScheme(findScheme(name, frodoSchemes, 'lattice-kem/frodo'), frodoHost, options);
}
