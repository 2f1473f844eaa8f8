import { internalsOf } from '../kem.js';
import type { Bytes, Encapsulation, Kem, PublicKey } from '../types.js';

/**
 * Encapsulates with `kem.lengths.coins` bytes of your own randomness, for known-answer tests and for
 * protocols that supply it. Whoever can guess the coins has the shared secret, so they must be
 * secret, uniform and never used twice. Everything else should call `kem.encapsulate`.
 */
export function encapsulateWithCoins(
  kem: Kem,
  publicKey: Bytes | PublicKey,
  coins: Bytes,
): Encapsulation {
  return internalsOf(kem).encapsulateWithCoins(publicKey, coins);
}
