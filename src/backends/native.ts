import { KemError } from '../errors.js';
import { ALIGNMENT, type Host, type Region } from './host.js';

/** Set by the build: the path of the folder that holds this script, if it can be known. */
declare const SCRIPT_DIRECTORY: string | undefined;

interface Addon extends Omit<Host, 'backend' | 'allocate'> {
  /** Bytes from the start of a buffer to its first aligned address. */
  padding(bytes: Uint8Array): number;
}

/** The part of Node's `process` that loads an addon, with no import for a bundler to follow. */
interface AddonLoader {
  platform?: string;
  arch?: string;
  dlopen?(module: { exports: object }, path: string): void;
}

function loadAddon(): Addon {
  const runtime: AddonLoader | undefined = globalThis.process;
  const directory = SCRIPT_DIRECTORY;
  if (!runtime?.dlopen || !directory) throw new Error('this runtime or bundle cannot load addons');
  if (runtime.arch !== 'x64') throw new Error(`it is for x86-64, not ${runtime.arch}`);
  const module: { exports: Partial<Addon> } = { exports: {} };
  runtime.dlopen(module, `${directory}/../../prebuilds/${runtime.platform}-x64/lattice-kem.node`);
  // On an older processor the addon loads, but exports nothing.
  if (!module.exports.run) throw new Error('this processor lacks AVX2, BMI2 or AES-NI');
  return module.exports as Addon;
}

function createHost(addon: Addon): Host {
  function allocate(length: number): Region {
    const backing = new Uint8Array(new ArrayBuffer(length + ALIGNMENT));
    const start = addon.padding(backing);
    const bytes = backing.subarray(start, start + length);
    return { handle: bytes, view: () => bytes };
  }
  const { contextBytes, setup, run, hash } = addon;
  return { backend: 'native-avx2', allocate, contextBytes, setup, run, hash };
}

let host: Host | undefined;

export function nativeHost(): Host {
  try {
    host ??= createHost(loadAddon());
    return host;
  } catch (cause) {
    throw new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      `The AVX2 addon cannot run: ${(cause as Error).message}. Name no backend, and WebAssembly takes over.`,
      { cause },
    );
  }
}
