// Where HPKE's kernels come from.
import simd from '../../wasm/hpke.simd.wasm';
import type { Host } from '../backends/host.js';
import { loadHost, loadHostSync } from '../backends/select.js';
import type { Awaitable } from '../base/platform/primitives.js';
import type { Backend } from '../base/types.js';

const scalar = () => import('../../wasm/hpke.scalar.wasm');

/** Gives a promise only while a module must still be fetched, or compiled on another thread. */
export function loadKernels(backend: Backend): Awaitable<Host> {
  try {
    return loadHostSync(simd, scalar, backend);
  } catch {
    return loadHost({ simd, scalar }, backend);
  }
}
