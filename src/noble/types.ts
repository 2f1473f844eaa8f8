// The shapes that @noble/post-quantum 0.8 gives its KEMs, under its names for them.
import type { OwnedBytes } from '../base/types.js';

export interface KEMEncapsulation {
  cipherText: OwnedBytes;
  sharedSecret: OwnedBytes;
}

/** One scheme. Every key is bytes, and every method is synchronous and works without `this`. */
export interface KEM {
  /** Sizes in bytes. `msg` is the shared secret, and `msgRand` the randomness of `encapsulate`. */
  readonly lengths: Readonly<
    Record<'seed' | 'publicKey' | 'secretKey' | 'cipherText' | 'msg' | 'msgRand', number>
  >;
  /** @throws {KemError} If the seed is not a `Uint8Array` of `lengths.seed` bytes. */
  keygen(seed?: Uint8Array): { secretKey: OwnedBytes; publicKey: OwnedBytes };
  /** @throws {KemError} If the key is not a `Uint8Array` of `lengths.secretKey` bytes. */
  getPublicKey(secretKey: Uint8Array): OwnedBytes;
  /**
   * Leave `randomness` out except in tests, since whoever can guess it has the shared secret.
   * @throws {KemError} If an argument has the wrong type or length, or the key is invalid.
   */
  encapsulate(publicKey: Uint8Array, randomness?: Uint8Array): KEMEncapsulation;
  /** @throws {KemError} If an argument has the wrong type or length, or a key or point is invalid. */
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): OwnedBytes;
}

export interface MLKEM extends KEM {
  readonly info: { readonly type: 'ml-kem' };
  /**
   * Checks and expands a public key once, for repeated use.
   * @throws {KemError} If the key is invalid.
   */
  prepare(publicKey: Uint8Array): KEMPrepared;
}

export interface KEMPrepared {
  /** A copy of the key that was prepared. */
  readonly publicKey: OwnedBytes;
  /** @throws {KemError} As `KEM.encapsulate` does, and after `clean`. */
  encapsulate(randomness?: Uint8Array): KEMEncapsulation;
  /** @throws {KemError} As `KEM.decapsulate` does, for another pair's key, and after `clean`. */
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): OwnedBytes;
  /** Ends the use of this object. */
  clean(): void;
}
