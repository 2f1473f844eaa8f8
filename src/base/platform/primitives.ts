import type { OwnedBytes } from '../types.js';

export type Awaitable<Value> = Value | Promise<Value>;
export type HashName = 'SHA-256' | 'SHA-512';

export const KEY_BYTES = 32;
export const TAG_BYTES = 16;
/** A longer message is ciphered this many bytes at a time. */
export const PIECE_BYTES = 65536;
export const HASH_BYTES: Readonly<Record<HashName, number>> = { 'SHA-256': 32, 'SHA-512': 64 };

/** A cipher under one key, with the tag after the ciphertext. */
export interface Aead {
  /** `buffer` holds the plaintext and then room for a tag. The result may take over its memory. */
  seal(iv: Uint8Array, buffer: Uint8Array, associated?: Uint8Array): Awaitable<Uint8Array>;
  /** Gives `undefined` if the tag is wrong. `sealed` holds at least a tag. */
  open(
    iv: Uint8Array,
    sealed: Uint8Array,
    associated?: Uint8Array,
  ): Awaitable<Uint8Array | undefined>;
  destroy(): void;
}

/** The platform's hashes and its AES-GCM. */
export interface Primitives {
  /** Hashes `first`, then `second`. */
  digest(hash: HashName, first: Uint8Array, second: Uint8Array): Awaitable<Uint8Array>;
  /** HKDF (RFC 5869) with empty info, as `count` blocks of the hash's length. */
  hkdf(hash: HashName, salt: Uint8Array, input: Uint8Array, count: number): Awaitable<Uint8Array[]>;
  /** AES-GCM under a key of 16 or 32 bytes, which it copies before it returns. */
  aead(key: Uint8Array): Aead;
}

/** Room for a plaintext and its tag. Sealing in place saves an allocation, the main cost in bulk. */
export function allocateForSealing(length: number): Uint8Array {
  return new Uint8Array(length + TAG_BYTES);
}

/** The platform's types refuse shared memory, which no buffer of our own making is. */
export function unshared(bytes: Uint8Array): OwnedBytes {
  return bytes as OwnedBytes;
}
