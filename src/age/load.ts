import simd from '../../wasm/hybrid.simd.wasm';
import type { Awaitable } from '../base/platform/primitives.js';
import type { Backend } from '../base/types.js';
import { loadFromFamily, loadFromFamilySync } from '../core/load.js';
import type { Kem } from '../core/types.js';
import { hybridFamily } from '../families/hybrid.js';

export const SCHEME = 'X-Wing';

/** Gives a promise only while a module must still be fetched, or compiled on another thread. */
export function loadXWing(backend: Backend | undefined): Awaitable<Kem> {
  try {
    return loadFromFamilySync(hybridFamily, simd, SCHEME, { backend });
  } catch {
    return loadFromFamily(hybridFamily, simd, SCHEME, { backend });
  }
}
