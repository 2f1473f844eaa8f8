import { KemError } from '../base/errors.js';
import type { Backend, OwnedBytes } from '../base/types.js';
import { ALIGNMENT, allocating, type Batches, type Host, scoped } from './host.js';
import { createPool } from './pool.js';

/** Set by the build: the path of the folder that holds this script, if it can be known. */
declare const SCRIPT_DIRECTORY: string | undefined;

/** One build of the kernels. The addon exports those that the processor can run, fastest first. */
interface Build
  extends Omit<Host, 'backend' | 'keep' | 'withScratch' | 'batches'>,
    Omit<Batches, 'threads' | 'withThread'> {
  /** Bytes from the start of a buffer to its first aligned address. */
  padding(bytes: Uint8Array): number;
  /** Adds the standard or the research groups to the host's OpenSSL, or throws the reason. */
  installTlsProvider(research: boolean): void;
}

/** The part of Node's `process` that loads an addon, with no import for a bundler to follow. */
interface AddonLoader {
  platform?: string;
  arch?: string;
  execArgv?: string[];
  dlopen?(module: { exports: object }, path: string): void;
  /** From Node 20.16. Before that the file goes unchecked. */
  getBuiltinModule?<Name extends keyof Builtins>(name: Name): Builtins[Name];
}

interface Builtins {
  'node:fs': {
    existsSync(path: string): boolean;
    readFileSync(path: string): Uint8Array;
    readFileSync(path: string, encoding: 'utf8'): string;
  };
  'node:v8': { startupSnapshot?: { isBuildingSnapshot(): boolean } };
  'node:crypto': { hash(name: 'sha256', bytes: Uint8Array): string };
}

interface DenoGlobal {
  permissions: { querySync(permission: { name: string; path: string }): { state: string } };
}

const SCRIPT_FOLDER = /[\\/]dist[\\/]node$/;

function addonPath({ platform, arch }: AddonLoader): string {
  // A bundler may have moved this script, and then its neighbours are not ours to run.
  if (!SCRIPT_DIRECTORY?.match(SCRIPT_FOLDER)) throw new Error('it is not part of this bundle');
  const parts = ['prebuilds', `${platform}-${arch}`, 'lattice-kem.node'];
  const root = SCRIPT_DIRECTORY.replace(SCRIPT_FOLDER, '');
  return [root, ...parts].join(platform === 'win32' ? '\\' : '/');
}

/** Deno would stop to ask for a permission that it has not been given. */
function requirePermissions(path: string): void {
  const deno = (globalThis as { Deno?: DenoGlobal }).Deno;
  const needs = [
    { name: 'ffi', path },
    { name: 'read', path },
    { name: 'read', path: `${path}.sha256` },
  ];
  if (deno && needs.some((need) => deno.permissions.querySync(need).state !== 'granted')) {
    throw new Error('Deno needs --allow-ffi and --allow-read for it');
  }
}

/**
 * The system maps a damaged file without complaint, and the process then dies or computes nonsense.
 * This finds accidents only: whoever can rewrite the addon can rewrite this script too.
 */
function requireIntact(runtime: AddonLoader, path: string): void {
  if (!runtime.getBuiltinModule) return;
  const { existsSync, readFileSync } = runtime.getBuiltinModule('node:fs');
  if (!existsSync(path)) {
    throw new Error(`none is installed for ${runtime.platform} on ${runtime.arch}, at ${path}`);
  }
  // A first random draw loads nearly all of node:crypto anyway.
  const digest = runtime.getBuiltinModule('node:crypto').hash('sha256', readFileSync(path));
  if (!readFileSync(`${path}.sha256`, 'utf8').startsWith(digest)) {
    throw new Error(`${path} is damaged; reinstall the package`);
  }
}

/** Gives the addon's file and its fastest build, or throws an `Error` that says why it cannot. */
export function loadAddon(): { path: string; build: Build; backend: Backend } {
  const runtime: AddonLoader | undefined = globalThis.process;
  if (!runtime?.dlopen) throw new Error('this runtime cannot load addons');
  if (isBuildingSnapshot()) throw new Error('it cannot be part of a snapshot');
  const path = addonPath(runtime);
  requirePermissions(path);
  requireIntact(runtime, path);
  const module: { exports: Record<string, Build> } = { exports: {} };
  runtime.dlopen(module, path);
  const [fastest] = Object.values(module.exports);
  const isArm = runtime.arch === 'arm64';
  if (!fastest)
    throw new Error(`this processor lacks ${isArm ? 'AES' : 'AVX2, FMA, BMI2 or AES-NI'}`);
  return { path, build: fastest, backend: isArm ? 'native-neon' : 'native-avx2' };
}

/** A larger scratch space serves one call, and is then left to the collector. */
const LASTING_SCRATCH_BYTES = 1 << 20;

/** The addon works in ordinary buffers, so the collector frees what is no longer needed. */
function createHost(backend: Backend, addon: Build): Host {
  function allocate(length: number): OwnedBytes {
    const backing = allocating(() => new Uint8Array(new ArrayBuffer(length + ALIGNMENT)));
    const start = addon.padding(backing);
    return backing.subarray(start, start + length);
  }
  function keep(bytes: Uint8Array): Uint8Array {
    const copy = allocate(bytes.length);
    copy.set(bytes);
    return copy;
  }
  let scratch = allocate(0);
  const withScratch = scoped((length) => {
    if (length > LASTING_SCRATCH_BYTES) return allocate(length);
    if (length > scratch.length) scratch = allocate(length);
    return scratch;
  });
  return { ...addon, backend, keep, withScratch, batches: { ...addon, ...createPool(allocate) } };
}

function tryHost(): Host | KemError {
  try {
    const { backend, build } = loadAddon();
    return createHost(backend, build);
  } catch (cause) {
    return new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      `The addon cannot run: ${(cause as Error).message}. Name no backend, and WebAssembly takes over.`,
      { cause },
    );
  }
}

/** Node aborts if a snapshot would hold an addon's function. */
function isBuildingSnapshot(): boolean {
  // WebAssembly is absent then too, which spares every other process the loading of node:v8.
  if (typeof WebAssembly === 'object') return false;
  const runtime: AddonLoader | undefined = globalThis.process;
  return Boolean(
    runtime?.getBuiltinModule?.('node:v8').startupSnapshot?.isBuildingSnapshot() ??
      runtime?.execArgv?.includes('--build-snapshot'),
  );
}

let outcome: Host | KemError | undefined;

/** Tries the addon once, and from then on gives the same host or the same error. */
export function nativeHost(backend?: Backend): Host {
  if (!outcome && isBuildingSnapshot()) {
    throw new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      'The addon cannot be part of a snapshot. Call loadKem once the snapshot is restored.',
    );
  }
  outcome ??= tryHost();
  if (outcome instanceof KemError) throw outcome;
  if (!backend || backend === outcome.backend) return outcome;
  throw new KemError(
    'ERR_BACKEND_UNAVAILABLE',
    `The addon here is ${outcome.backend}, not ${backend}. Name no backend to get the fastest.`,
  );
}
