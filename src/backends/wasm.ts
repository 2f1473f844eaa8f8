import { KemError } from '../errors.js';
import type { Host } from './host.js';
import { hasWebAssembly, hasWorkingSimd } from './simd-probe.js';
import { createHost, type Exports } from './wasm-host.js';

/** A module as the build ships it: hex text, or already compiled where bytes cannot be. */
type ShippedModule = string | WebAssembly.Module;

/** Imports a family's module on demand. The build turns each import into a chunk of its own. */
export type WasmImport = () => Promise<{ default: ShippedModule }>;

function decodeHex(text: string): Uint8Array<ArrayBuffer> {
  const { fromHex } = Uint8Array as { fromHex?: (text: string) => Uint8Array<ArrayBuffer> };
  if (fromHex) return fromHex(text);
  // Reached through globalThis, so that bundlers add no polyfill for it.
  if (globalThis.Buffer) return globalThis.Buffer.from(text, 'hex');
  // '0' is character 48, and 'a' is 87 + 10.
  const digit = (index: number): number => (text.charCodeAt(index) % 87) % 48;
  return new Uint8Array(text.length / 2).map((_, at) => 16 * digit(2 * at) + digit(2 * at + 1));
}

function unavailable(message: string, cause?: unknown): KemError {
  return new KemError('ERR_BACKEND_UNAVAILABLE', message, { cause });
}

/** Synchronously where it may, which spares a cold start two trips to another thread. */
async function instanceOf(module: ShippedModule): Promise<WebAssembly.Instance> {
  if (typeof module !== 'string') return new WebAssembly.Instance(module);
  const bytes = decodeHex(module);
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(bytes));
  } catch (error) {
    // Older versions of Chromium compile no more than 4 kB that way on a page's main thread.
    if (!(error instanceof RangeError)) throw error;
    return (await WebAssembly.instantiate(bytes)).instance;
  }
}

async function instantiate(module: ShippedModule): Promise<Exports> {
  try {
    return (await instanceOf(module)).exports as unknown as Exports;
  } catch (cause) {
    throw unavailable(
      `WebAssembly could not be compiled here (${(cause as Error).message}). If a Content Security Policy blocks it, add 'wasm-unsafe-eval' to script-src.`,
      cause,
    );
  }
}

/** One instance of each module, whichever entry points import it. */
const hosts = new Map<ShippedModule, Promise<Host>>();

export async function wasmHost(backend: 'wasm-simd' | 'wasm', source: WasmImport): Promise<Host> {
  if (!hasWebAssembly()) {
    throw unavailable(
      'This runtime has no WebAssembly. Turn off the mode that removes it (such as --jitless or a lockdown mode), or use another runtime.',
    );
  }
  if (backend === 'wasm-simd' && !hasWorkingSimd()) {
    throw unavailable(
      "This runtime has no WebAssembly SIMD, or computes it wrongly on this processor. Use the backend 'wasm', or name none.",
    );
  }
  const { default: module } = await source().catch((cause: unknown) => {
    throw unavailable(
      'The script that holds the WebAssembly module failed to load. Check the connection, and that every chunk of the bundle is deployed.',
      cause,
    );
  });
  let host = hosts.get(module);
  if (!host) {
    host = instantiate(module).then((exports) => createHost(backend, exports));
    hosts.set(module, host);
    host.catch(() => hosts.delete(module)); // memory that was short may be free next time
  }
  return host;
}
