// Turns a shipped module into a `Host`, once, whichever entry points import it.
import { KemError, outOfMemory } from '../base/errors.js';
import type { Host } from './host.js';
import { relaxedForm } from './module-edits.js';
import { moduleBytes } from './module-text.js';
import type { ShippedModule, WasmImport } from './shipped.js';
import { hasFusedSimd } from './simd-probe.js';
import { createHost, type Exports } from './wasm-host.js';

export type WasmBackend = 'wasm-simd' | 'wasm';

export function unavailable(message: string, cause?: unknown): KemError {
  return new KemError('ERR_BACKEND_UNAVAILABLE', message, { cause });
}

function uncompiled(cause: unknown): KemError {
  // Engines report a lack of memory by errors of several classes, and Firefox by a bare string.
  if (/memory/i.test(`${cause}`)) return outOfMemory(cause);
  return unavailable(
    `WebAssembly could not be compiled here (${(cause as Error).message}). If a Content Security Policy blocks it, add 'wasm-unsafe-eval' to script-src.`,
    cause,
  );
}

const hosts = new Map<ShippedModule, Host>();

function keep(
  backend: WasmBackend,
  module: ShippedModule,
  { exports }: WebAssembly.Instance,
): Host {
  const host = hosts.get(module) ?? createHost(backend, exports as unknown as Exports);
  hosts.set(module, host);
  return host;
}

function bytesFor(backend: WasmBackend, text: string): Uint8Array<ArrayBuffer> {
  const bytes = moduleBytes(text);
  return backend !== 'wasm' && hasFusedSimd() ? relaxedForm(bytes) : bytes;
}

export function wasmHostSync(backend: WasmBackend, module: ShippedModule): Host {
  const known = hosts.get(module);
  if (known) return known;
  try {
    const compiled =
      typeof module === 'string' ? new WebAssembly.Module(bytesFor(backend, module)) : module;
    return keep(backend, module, new WebAssembly.Instance(compiled));
  } catch (cause) {
    throw uncompiled(cause);
  }
}

/** The modules that have been imported on demand. */
export const imported = new WeakMap<WasmImport, ShippedModule>();

async function fetchModule(source: ShippedModule | WasmImport): Promise<ShippedModule> {
  if (typeof source !== 'function') return source;
  try {
    const { default: module } = await (source as WasmImport)();
    imported.set(source as WasmImport, module);
    return module;
  } catch (cause) {
    throw chunkFailure(cause);
  }
}

export function chunkFailure(cause: unknown): KemError {
  return unavailable(
    "A script of lattice-kem failed to load. In a service worker or extension, import a family's entry, such as lattice-kem/hybrid. Elsewhere, check that every chunk of the bundle can be fetched.",
    cause,
  );
}

/** Compiles synchronously where it may, which spares a cold start two trips to another thread. */
export async function wasmHost(
  backend: WasmBackend,
  source: ShippedModule | WasmImport,
): Promise<Host> {
  const module = await fetchModule(source);
  try {
    return wasmHostSync(backend, module);
  } catch (error) {
    // Older versions of Chromium compile no more than 4 kB that way on a page's main thread.
    if (!((error as Error).cause instanceof RangeError) || typeof module !== 'string') throw error;
    const { instance } = await WebAssembly.instantiate(bytesFor(backend, module)).catch((cause) => {
      throw uncompiled(cause);
    });
    return keep(backend, module, instance);
  }
}
