import type { Host } from '../backends/host.js';
import type { OwnedBytes } from '../base/types.js';
import type { Encapsulation } from './types.js';

/** What an engine has worked out ahead for one public key. It is public, and only for its maker. */
export type Table = object;

export type TableUse = 'generate' | 'encapsulate' | 'decapsulate';

export interface Generated {
  publicKey: OwnedBytes;
  preparedSecret: Uint8Array;
}

/**
 * One scheme's operations on inputs whose type and length have been checked. "Prepared" keys are the
 * expanded forms that the kernels work from; they are the same on every backend.
 */
export interface Engine {
  readonly host: Host;
  /** With a table, the new key takes the public seed of the table's key. */
  generate(seed: Uint8Array, table?: Table): Generated;
  preparePublic(publicKey: Uint8Array): Uint8Array;
  prepareSecret(secretKey: Uint8Array): Uint8Array;
  exportSecret(preparedSecret: Uint8Array): OwnedBytes;
  /** Only for a reusable scheme. */
  exportPublic(preparedSecret: Uint8Array): OwnedBytes;
  /** Takes a valid key. Gives nothing if the scheme has no table for that use. */
  precompute(publicKey: Uint8Array, use: TableUse): Table | undefined;
  /** Takes a public key's bytes or, if `prepared`, its prepared form and perhaps its table. */
  encapsulate(key: Uint8Array, coins: Uint8Array, prepared?: boolean, table?: Table): Encapsulation;
  decapsulate(ciphertext: Uint8Array, preparedSecret: Uint8Array, table?: Table): OwnedBytes;
  /** The inputs of these two must not change until the promise has settled. */
  encapsulateAsync(...inputs: Parameters<Engine['encapsulate']>): Promise<Encapsulation>;
  decapsulateAsync(...inputs: Parameters<Engine['decapsulate']>): Promise<OwnedBytes>;
  /** Wipes a prepared secret key that will not be used again. */
  discard(preparedSecret: Uint8Array): void;
}
