import type { HostLoader } from '../backends/select.js';
import { KemError } from '../errors.js';
import { akcnHost } from '../families/akcn.js';
import { frodoHost } from '../families/frodo.js';
import { hybridHost } from '../families/hybrid.js';
import { mlKemHost } from '../families/ml-kem.js';
import { newHopeHost } from '../families/newhope.js';
import { loadScheme } from '../load.js';
import { allSchemes, type KemName } from '../schemes/catalog.js';
import { Construction, schemeInfo } from '../schemes/definition.js';
import { nestedHybridError } from '../schemes/hybrid.js';
import { findScheme, innerSchemeName } from '../schemes/lookup.js';
import type { Kem, LoadOptions, SchemeInfo } from '../types.js';

export { KemError, type KemErrorCode } from '../errors.js';
export type { KemName, SchemeName } from '../schemes/catalog.js';
export type * from '../types.js';

const hosts: Record<Construction, HostLoader> = {
  [Construction.NewHopeUsenix]: newHopeHost,
  [Construction.NewHope]: newHopeHost,
  [Construction.AkcnE8]: akcnHost,
  [Construction.Frodo]: frodoHost,
  [Construction.FrodoKem]: frodoHost,
  [Construction.MlKem]: mlKemHost,
  [Construction.XWing]: hybridHost,
  [Construction.X25519MlKem768]: hybridHost,
  [Construction.X25519]: hybridHost,
};

/** Every named scheme, with its sizes and status. Reading it loads no kernel. */
export const schemes: readonly (SchemeInfo & { readonly name: KemName })[] = Object.freeze(
  allSchemes.map(schemeInfo),
);

/**
 * Loads a scheme, fetching its family's kernels on first use. This is the only asynchronous step.
 * `X25519+<name>` gives the generic hybrid of X25519 and any named scheme.
 *
 * @example
 * const kem = await loadKem('X-Wing');
 * const { publicKey, secretKey } = kem.generateKeyPair();
 * const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
 * const same = kem.decapsulate(ciphertext, secretKey);
 */
export async function loadKem(name: KemName, options?: LoadOptions): Promise<Kem> {
  const innerName = innerSchemeName(name);
  if (innerSchemeName(innerName) !== undefined) throw nestedHybridError(name);
  const scheme = findScheme(innerName ?? name, allSchemes);
  const kem = await loadScheme(scheme, hosts[scheme.construction], options);
  if (innerName === undefined) return kem;
  const { withX25519 } = await import('../combiner/with-x25519.js').catch((cause: unknown) => {
    throw new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      'The script that holds the X25519 combiner failed to load. Check the connection, and that every chunk of the bundle is deployed.',
      { cause },
    );
  });
  return withX25519(kem);
}
