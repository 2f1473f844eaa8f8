import type { Backend } from '../types.js';
import type { Host } from './host.js';
import { nativeHost } from './native.js';
import { hasWorkingSimd } from './simd-probe.js';
import { type WasmImport, wasmHost } from './wasm.js';

/** Gives the named backend for one family, or else the fastest that works. */
export type HostLoader = (backend: Backend | undefined) => Host | Promise<Host>;

export function hostLoader(modules: Record<'wasm-simd' | 'wasm', WasmImport>): HostLoader {
  const instance = (backend: 'wasm-simd' | 'wasm') => wasmHost(backend, modules[backend]);
  return (backend) => {
    if (backend) return backend === 'native-avx2' ? nativeHost() : instance(backend);
    try {
      return nativeHost();
    } catch {
      return instance(hasWorkingSimd() ? 'wasm-simd' : 'wasm');
    }
  };
}
