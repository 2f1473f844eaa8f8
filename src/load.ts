import type { Host } from './backends/host.js';
import { KernelEngine } from './backends/kernel.js';
import { loadHost, type Modules } from './backends/select.js';
import { describeType, KemError, quote } from './errors.js';
import type { Family, SchemeDefinition } from './families/definition.js';
import { findScheme } from './families/lookup.js';
import { createKem } from './kem.js';
import type { Backend, Kem, LoadOptions } from './types.js';

const BACKENDS: readonly Backend[] = ['native-avx2', 'native-neon', 'wasm-simd', 'wasm'];

/** A `Kem` has no state, and its kernel memory is never freed, so each is made once per host. */
const loaded = new WeakMap<Host, Map<string, Kem>>();

export function cachedKem(host: Host, name: string, create: () => Kem): Kem {
  const kems = loaded.get(host) ?? new Map<string, Kem>();
  loaded.set(host, kems);
  const kem = kems.get(name) ?? create();
  kems.set(name, kem);
  return kem;
}

export async function loadScheme(
  scheme: SchemeDefinition,
  modules: Modules,
  options: LoadOptions = {},
): Promise<Kem> {
  if (typeof options !== 'object' || options === null) {
    throw new KemError(
      'ERR_INVALID_TYPE',
      `options must be an object such as { backend: 'wasm' }, got ${describeType(options)}`,
    );
  }
  const { backend, allowInsecure } = options;
  if (backend !== undefined && !BACKENDS.includes(backend)) {
    throw new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      `backend must be one of ${BACKENDS.join(', ')}, got ${quote(backend)}`,
    );
  }
  if (scheme.status === 'insecure' && allowInsecure !== true) {
    throw new KemError(
      'ERR_INSECURE_SCHEME',
      `${scheme.name} is meant to be broken and protects nothing. Pass { allowInsecure: true } to study it.`,
    );
  }
  const host = await loadHost(modules, backend);
  return cachedKem(host, scheme.name, () => createKem(scheme, new KernelEngine(host, scheme)));
}

/** The `loadKem` of a family's own entry point. */
export async function loadFromFamily(
  { name: entry, schemes, scalar }: Family,
  simd: Modules['simd'],
  name: string,
  options?: LoadOptions,
): Promise<Kem> {
  return loadScheme(findScheme(name, schemes, `lattice-kem/${entry}`), { simd, scalar }, options);
}
