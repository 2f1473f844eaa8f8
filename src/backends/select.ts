// Chooses a backend for a set of kernels: the one that is named, or else the fastest that works.
import type { Backend } from '../base/types.js';
import type { Host } from './host.js';
import { nativeHost } from './native.js';
import type { ShippedModule, WasmImport } from './shipped.js';
import { hasWorkingSimd } from './simd-probe.js';
import { imported, unavailable, type WasmBackend, wasmHost, wasmHostSync } from './wasm.js';

/** The two WebAssembly builds of one set of kernels. */
export interface Modules {
  /** The module itself where an entry point imports it statically, as a service worker needs. */
  readonly simd: ShippedModule | WasmImport;
  readonly scalar: WasmImport;
}

/** Gives the addon, or else the name of the WebAssembly build to use. */
function choose(backend: Backend | undefined): Host | WasmBackend {
  if (backend !== 'wasm' && backend !== 'wasm-simd') {
    try {
      return nativeHost(backend);
    } catch (error) {
      if (backend) throw error;
    }
  }
  if (typeof WebAssembly !== 'object') {
    throw unavailable(
      'This runtime has no WebAssembly. Turn off the mode that removes it (--jitless, Lockdown Mode, building a snapshot), or use @noble/post-quantum, which gives the same bytes for ML-KEM and X-Wing.',
    );
  }
  if (backend !== 'wasm' && hasWorkingSimd()) return 'wasm-simd';
  if (backend !== 'wasm-simd') return 'wasm';
  throw unavailable(
    "This runtime has no WebAssembly SIMD, or computes it wrongly. Use the backend 'wasm', or name none.",
  );
}

export function loadHost({ simd, scalar }: Modules, backend?: Backend): Host | Promise<Host> {
  const choice = choose(backend);
  return typeof choice === 'string' ? wasmHost(choice, choice === 'wasm' ? scalar : simd) : choice;
}

export function loadHostSync(
  simd: ShippedModule,
  scalar: ShippedModule | WasmImport,
  backend?: Backend,
): Host {
  const choice = choose(backend);
  if (typeof choice !== 'string') return choice;
  const source = choice === 'wasm' ? scalar : simd;
  const module = typeof source === 'function' ? imported.get(source as WasmImport) : source;
  if (module) return wasmHostSync(choice, module);
  throw unavailable(
    'The module without SIMD is needed here, and is fetched on demand: use loadKem.',
  );
}
