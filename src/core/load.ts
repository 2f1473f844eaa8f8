import type { Host } from '../backends/host.js';
import { loadHost, loadHostSync, type Modules } from '../backends/select.js';
import type { ShippedModule, WasmImport } from '../backends/shipped.js';
import { unavailable } from '../backends/wasm.js';
import { checkOptions } from '../base/arguments.js';
import { KemError, quote } from '../base/errors.js';
import { BACKENDS, type Backend } from '../base/types.js';
import { createKem } from './kem.js';
import { kernelEngine } from './kernel-engine.js';
import { findScheme } from './lookup.js';
import { createRecycler } from './recycling.js';
import type { Family, SchemeDefinition } from './scheme.js';
import type { Kem, LoadOptions, SchemeInfo } from './types.js';

const LARGE_KEY_BYTES = 4096;

/** Loading a scheme twice on one host gives the same `Kem`. */
const loaded = new WeakMap<Host, Map<string, Kem>>();

/** Checks the options for loading a scheme, and gives the backend that they name, if any. */
export function readLoadOptions(
  { name, status }: Pick<SchemeInfo, 'name' | 'status'>,
  options: LoadOptions = {},
): Backend | undefined {
  checkOptions(options, ['backend', 'allowInsecure']);
  const { backend, allowInsecure } = options;
  if (backend !== undefined && !BACKENDS.includes(backend)) {
    throw unavailable(`backend must be one of ${BACKENDS.join(', ')}, got ${quote(backend)}`);
  }
  if (status === 'insecure' && allowInsecure !== true) {
    throw new KemError(
      'ERR_INSECURE_SCHEME',
      `${name} is meant to be broken and protects nothing. Pass { allowInsecure: true } to study it.`,
    );
  }
  return backend;
}

function kemOn(host: Host, scheme: SchemeDefinition): Kem {
  const kems = loaded.get(host) ?? new Map<string, Kem>();
  // A single-use key frees its own buffer, and a large one would take too long to make again.
  const recycles = scheme.reusable && scheme.lengths.publicKey < LARGE_KEY_BYTES;
  const kem =
    kems.get(scheme.name) ??
    createKem(scheme, kernelEngine(host, scheme), recycles ? createRecycler() : undefined);
  loaded.set(host, kems.set(scheme.name, kem));
  return kem;
}

export async function loadScheme(
  scheme: SchemeDefinition,
  modules: Modules,
  options?: LoadOptions,
): Promise<Kem> {
  return kemOn(await loadHost(modules, readLoadOptions(scheme, options)), scheme);
}

export function loadSchemeSync(
  scheme: SchemeDefinition,
  simd: ShippedModule,
  scalar: ShippedModule | WasmImport,
  options?: LoadOptions,
): Kem {
  return kemOn(loadHostSync(simd, scalar, readLoadOptions(scheme, options)), scheme);
}

const findIn = ({ name, schemes }: Family, wanted: string): SchemeDefinition =>
  findScheme(wanted, schemes, `lattice-kem/${name}`);

/** The `loadKem` of a family's own entry point. */
export async function loadFromFamily(
  family: Family,
  simd: ShippedModule,
  name: string,
  options?: LoadOptions,
): Promise<Kem> {
  return loadScheme(findIn(family, name), { simd, scalar: family.scalar }, options);
}

/** The `loadKemSync` of a family's own entry point. */
export function loadFromFamilySync(
  family: Family,
  simd: ShippedModule,
  name: string,
  options?: LoadOptions,
): Kem {
  return loadSchemeSync(findIn(family, name), simd, family.scalar, options);
}
