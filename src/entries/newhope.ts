import { newHopeHost } from '../families/newhope.js';
import { loadScheme } from '../load.js';
import { findScheme } from '../schemes/lookup.js';
import { type NewHopeName, newHopeSchemes } from '../schemes/newhope.js';
import type { Kem, LoadOptions } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';
export type * from '../types.js';
export type { NewHopeName as KemName };

/** Loads a NewHope or JarJar scheme. A bundle that imports only this entry holds no other family. */
export async function loadKem(name: NewHopeName, options?: LoadOptions): Promise<Kem> {
  return loadScheme(findScheme(name, newHopeSchemes, 'lattice-kem/newhope'), newHopeHost, options);
}
