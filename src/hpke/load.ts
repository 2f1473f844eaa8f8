// Where HPKE's kernels come from.
import simd from '../../wasm/hpke.simd.wasm';
import type { Host } from '../backends/host.js';
import { loadHost, loadHostSync } from '../backends/select.js';
import type { Backend } from '../base/types.js';

const scalar = () => import('../../wasm/hpke.scalar.wasm');

/** Gives nothing while a module must still be fetched, or compiled on another thread. */
export function loadedKernels(backend: Backend): Host | undefined {
  try {
    return loadHostSync(simd, scalar, backend);
  } catch {
    return undefined;
  }
}

export async function loadKernels(backend: Backend): Promise<Host> {
  return loadHost({ simd, scalar }, backend);
}
