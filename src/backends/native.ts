import { KemError } from '../errors.js';
import type { Backend } from '../types.js';
import { endsWithChecksum } from './checksum.js';
import { ALIGNMENT, type Host, type Region } from './host.js';

/** Set by the build: the path of the folder that holds this script, if it can be known. */
declare const SCRIPT_DIRECTORY: string | undefined;

interface Addon extends Omit<Host, 'backend' | 'allocate' | 'keepTable'> {
  /** Bytes from the start of a buffer to its first aligned address. */
  padding(bytes: Uint8Array): number;
}

/** The part of Node's `process` that loads an addon, with no import for a bundler to follow. */
interface AddonLoader {
  platform?: string;
  arch?: string;
  dlopen?(module: { exports: object }, path: string): void;
  /** From Node 20.16. Before that the file goes unchecked. */
  getBuiltinModule?(name: 'node:fs'): { readFileSync(path: string): Uint8Array };
}

interface DenoGlobal {
  permissions: { querySync(permission: { name: string; path: string }): { state: string } };
}

const SCRIPT_FOLDER = '/dist/node';
const ADDON_FILE = '/prebuilds/linux-x64/lattice-kem.node';

function addonPath(): string {
  // A bundler may have moved this script, and then its neighbours are not ours to run.
  if (!SCRIPT_DIRECTORY?.endsWith(SCRIPT_FOLDER)) throw new Error('it is not part of this bundle');
  return SCRIPT_DIRECTORY.slice(0, -SCRIPT_FOLDER.length) + ADDON_FILE;
}

/** Deno would stop to ask for a permission that it has not been given. */
function requirePermissions(path: string): void {
  const deno = (globalThis as { Deno?: DenoGlobal }).Deno;
  for (const name of deno ? ['ffi', 'read'] : []) {
    if (deno?.permissions.querySync({ name, path }).state !== 'granted') {
      throw new Error('Deno needs --allow-ffi and --allow-read for it');
    }
  }
}

function loadAddon(): Addon {
  const runtime: AddonLoader | undefined = globalThis.process;
  if (!runtime?.dlopen) throw new Error('this runtime cannot load addons');
  if (runtime.platform !== 'linux' || runtime.arch !== 'x64') {
    throw new Error(`it is for Linux on x64, not ${runtime.platform} on ${runtime.arch}`);
  }
  const path = addonPath();
  requirePermissions(path);
  const file = runtime.getBuiltinModule?.('node:fs').readFileSync(path);
  if (file && !endsWithChecksum(file)) throw new Error(`${path} is damaged; reinstall the package`);
  const module: { exports: Partial<Addon> } = { exports: {} };
  runtime.dlopen(module, path);
  // On an older processor the addon loads, but exports nothing.
  if (!module.exports.run) throw new Error('this processor lacks AVX2, BMI2 or AES-NI');
  return module.exports as Addon;
}

function createHost(addon: Addon): Host {
  function allocate(length: number): Region {
    const backing = new Uint8Array(new ArrayBuffer(length + ALIGNMENT));
    const start = addon.padding(backing);
    const bytes = backing.subarray(start, start + length);
    return { handle: bytes, view: () => bytes, release() {} };
  }
  const keepTable = (region: Region) => () => region.handle;
  const { contextBytes, setup, run, hash } = addon;
  return { backend: 'native-avx2', allocate, keepTable, contextBytes, setup, run, hash };
}

function tryHost(): Host | KemError {
  try {
    return createHost(loadAddon());
  } catch (cause) {
    return new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      `The AVX2 addon cannot run: ${(cause as Error).message}. Name no backend, and WebAssembly takes over.`,
      { cause },
    );
  }
}

let outcome: Host | KemError | undefined;

/** Tries the addon once, and from then on gives the same host or the same error. */
export function nativeHost(backend?: Backend): Host {
  outcome ??= tryHost();
  if (outcome instanceof KemError) throw outcome;
  if (!backend || backend === outcome.backend) return outcome;
  throw new KemError(
    'ERR_BACKEND_UNAVAILABLE',
    `The addon here is ${outcome.backend}, not ${backend}. Name no backend to get the fastest.`,
  );
}
