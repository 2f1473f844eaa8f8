import { chunkFailure } from '../backends/wasm.js';
import { loadScheme } from '../core/load.js';
import { findKem } from '../core/lookup.js';
import { type SchemeDefinition, schemeInfo } from '../core/scheme.js';
import type { Kem, LoadOptions, SchemeInfo } from '../core/types.js';
import { allSchemes, families, type KemName } from '../families/catalog.js';

export { KemError, type KemErrorCode } from '../base/errors.js';
export type * from '../core/types.js';
export type { KemName, SchemeName } from '../families/catalog.js';

function familyOf(scheme: SchemeDefinition): (typeof families)[number] {
  const found = families.find(([family]) => family.schemes.some((own) => own === scheme));
  return found as (typeof families)[number];
}

/** Every named scheme, with its sizes and status. Reading it loads no kernel. */
export const schemes: readonly (SchemeInfo & { readonly name: KemName })[] = Object.freeze(
  allSchemes.map(schemeInfo),
);

/**
 * Loads a scheme, fetching its family's kernels on first use.
 * `X25519+<name>` gives the generic hybrid of X25519 and any named scheme.
 *
 * @throws {KemError} `ERR_UNKNOWN_SCHEME`, `ERR_INSECURE_SCHEME` without `allowInsecure`,
 * `ERR_INVALID_OPTION`, `ERR_BACKEND_UNAVAILABLE` or `ERR_OUT_OF_MEMORY`.
 * @example
 * const kem = await loadKem('X-Wing');
 * const { publicKey, secretKey } = kem.generateKeyPair();
 * const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
 * const same = kem.decapsulate(ciphertext, secretKey);
 */
export async function loadKem(name: KemName, options?: LoadOptions): Promise<Kem> {
  const { scheme, combined } = findKem(name, allSchemes);
  const [{ scalar }, simd] = familyOf(scheme);
  const kem = await loadScheme(scheme, { simd, scalar }, options);
  if (!combined) return kem;
  const { withX25519 } = await import('../combiner/with-x25519.js').catch((cause: unknown) => {
    throw chunkFailure(cause);
  });
  return withX25519(kem);
}
