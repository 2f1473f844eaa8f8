import type { Backend, Encapsulation, OwnedBytes } from './types.js';

/**
 * One scheme's operations on inputs whose type and length have been checked. "Prepared" keys are the
 * expanded forms that the kernels work from; they are the same on every backend.
 */
export interface Engine {
  readonly backend: Backend;
  generate(seed: Uint8Array): { publicKey: OwnedBytes; preparedSecret: Uint8Array };
  preparePublic(publicKey: Uint8Array): Uint8Array;
  prepareSecret(secretKey: Uint8Array): Uint8Array;
  exportSecret(preparedSecret: Uint8Array): OwnedBytes;
  encapsulate(publicKey: Uint8Array, coins: Uint8Array): Encapsulation;
  encapsulatePrepared(preparedPublic: Uint8Array, coins: Uint8Array): Encapsulation;
  decapsulate(ciphertext: Uint8Array, preparedSecret: Uint8Array): OwnedBytes;
  /** Wipes a prepared secret key that will not be used again. */
  discard(preparedSecret: Uint8Array): void;
}
