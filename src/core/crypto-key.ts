// The keys of lattice-kem/webcrypto, as far as other entries need to know them.
import { KemError } from '../base/errors.js';
import type { Bytes } from '../base/types.js';
import type { CryptoKeyLike, PublicKey, SecretKey } from './types.js';

/** Holds a closure, and is registered, for the same reasons as the symbols of key objects. */
export const CRYPTO_KEY_STATE = Symbol.for('lattice-kem.cryptoKey.1');

export type CryptoKeyState = { readonly usages: readonly string[] } & (
  | { readonly type: 'public'; key(): PublicKey }
  | { readonly type: 'private'; key(): SecretKey }
);

export function cryptoKeyStateOf(value: unknown): CryptoKeyState | undefined {
  return (value as { [CRYPTO_KEY_STATE]?(): CryptoKeyState })?.[CRYPTO_KEY_STATE]?.();
}

/**
 * Gives the key object inside a key of lattice-kem/webcrypto, and anything that is no CryptoKey as
 * it is. The result may be a key that is not extractable, so it must never reach the caller.
 */
export function innerKey<Key extends Bytes | PublicKey | SecretKey>(
  value: Key | CryptoKeyLike,
  type: 'public' | 'private',
): Key {
  // Looking into a view could run a getter of the caller's.
  if (ArrayBuffer.isView(value) || Object(value)[Symbol.toStringTag] !== 'CryptoKey') {
    return value as Key;
  }
  const state = cryptoKeyStateOf(value);
  if (!state) {
    throw new KemError(
      'ERR_INVALID_TYPE',
      "The platform's own CryptoKey cannot be used here. Make or import the key with subtle from lattice-kem/webcrypto; an extractable one moves over as 'raw-public' or 'raw-seed'",
    );
  }
  if (state.type === type && state.usages.length) return state.key() as Key;
  const got = state.type === type ? 'one with none' : `a ${state.type} one`;
  throw new KemError('ERR_INVALID_KEY', `Expected a ${type} CryptoKey with a usage, got ${got}`);
}
