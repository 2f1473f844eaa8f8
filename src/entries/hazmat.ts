import type { Bytes } from '../base/types.js';
import { internalsOf } from '../core/kem.js';
import type { Encapsulation, Kem, PublicKey } from '../core/types.js';

/**
 * Encapsulates with `kem.lengths.coins` bytes of your own randomness, for known-answer tests and for
 * protocols that supply it. Whoever can guess the coins has the shared secret, so they must be
 * secret, uniform and never used twice. Everything else should call `kem.encapsulate`.
 *
 * @throws {KemError} What `kem.encapsulate` throws for the key, and `ERR_INVALID_LENGTH` for coins
 * of another length.
 */
export function encapsulateWithCoins(
  kem: Kem,
  publicKey: Bytes | PublicKey,
  coins: Bytes,
): Encapsulation {
  return internalsOf(kem).encapsulateWithCoins(publicKey, coins);
}
