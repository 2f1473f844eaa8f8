import { hybridHost } from '../families/hybrid.js';
import { loadScheme } from '../load.js';
import { type HybridName, hybridSchemes } from '../schemes/hybrid.js';
import { findScheme } from '../schemes/lookup.js';
import type { Kem, LoadOptions } from '../types.js';

export { withX25519 } from '../combiner/with-x25519.js';
export { KemError, type KemErrorCode } from '../errors.js';
export type * from '../types.js';
export type { HybridName as KemName };

/** Loads X-Wing or X25519MLKEM768. A bundle that imports only this entry holds no other family. */
export async function loadKem(name: HybridName, options?: LoadOptions): Promise<Kem> {
  return loadScheme(findScheme(name, hybridSchemes, 'lattice-kem/hybrid'), hybridHost, options);
}
