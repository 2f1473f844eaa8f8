import type { Backend } from '../types.js';
import type { Host } from './host.js';
import { nativeHost } from './native.js';
import { hasWorkingSimd } from './simd-probe.js';
import { type WasmImport, wasmHost } from './wasm.js';

/** The two WebAssembly builds of one set of kernels. */
export interface Modules {
  readonly simd: WasmImport;
  readonly scalar: WasmImport;
}

/** Gives the named backend for some kernels, or else the fastest that works. */
export function loadHost(modules: Modules, backend?: Backend): Host | Promise<Host> {
  const instance = (name: 'wasm-simd' | 'wasm') =>
    wasmHost(name, name === 'wasm' ? modules.scalar : modules.simd);
  if (backend === 'wasm' || backend === 'wasm-simd') return instance(backend);
  if (backend) return nativeHost(backend);
  try {
    return nativeHost();
  } catch {
    return instance(hasWorkingSimd() ? 'wasm-simd' : 'wasm');
  }
}
