import { KemError } from '../base/errors.js';
import type { Host } from './host.js';

/** Stands in for native.ts in the builds for browsers, bundlers and edge runtimes. */
export function nativeHost(): Host {
  throw new KemError(
    'ERR_BACKEND_UNAVAILABLE',
    'The addon is not in the build for browsers and bundlers. On a server, mark lattice-kem as external to use it. Name no backend, and WebAssembly takes over.',
  );
}

export function loadAddon(): never {
  throw new Error('it is not in the build for browsers and bundlers; mark lattice-kem as external');
}
