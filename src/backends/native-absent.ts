import { KemError } from '../errors.js';
import type { Host } from './host.js';

/** Stands in for native.ts in the builds for browsers and edge runtimes. */
export function nativeHost(): Host {
  throw new KemError(
    'ERR_BACKEND_UNAVAILABLE',
    'The AVX2 addon runs only in Node. Name no backend, and WebAssembly takes over.',
  );
}
