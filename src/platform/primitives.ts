import type { HashName } from '../channel/types.js';
import type { OwnedBytes } from '../types.js';

export type Awaitable<Value> = Value | Promise<Value>;

export const KEY_BYTES = 32;
export const TAG_BYTES = 16;
export const HASH_BYTES: Readonly<Record<HashName, number>> = { 'SHA-256': 32, 'SHA-512': 64 };

/** AES-256-GCM under one key, with the tag after the ciphertext. */
export interface Aead {
  /** `draft` is the plaintext and then room for a tag. The result may take over its memory. */
  seal(iv: Uint8Array, draft: Uint8Array, associated?: Uint8Array): Awaitable<Uint8Array>;
  /** Gives `undefined` if the tag is wrong. `sealed` holds at least a tag. */
  open(
    iv: Uint8Array,
    sealed: Uint8Array,
    associated?: Uint8Array,
  ): Awaitable<Uint8Array | undefined>;
  destroy(): void;
}

/** What the channel takes from the platform. */
export interface Primitives {
  /** Hashes `first`, then `second`. */
  digest(hash: HashName, first: Uint8Array, second: Uint8Array): Awaitable<Uint8Array>;
  /** HKDF (RFC 5869) with empty info, as `count` blocks of the hash's length. */
  hkdf(hash: HashName, salt: Uint8Array, input: Uint8Array, count: number): Awaitable<Uint8Array[]>;
  /** Copies the key before it returns. */
  aead(key: Uint8Array): Aead;
}

/** A draft for a plaintext of zeros. Sealing in place saves an allocation, the main cost in bulk. */
export function blankDraft(length: number): Uint8Array {
  return new Uint8Array(length + TAG_BYTES);
}

/** The platform's types refuse shared memory, which no buffer inside the channel is. */
export function unshared(bytes: Uint8Array): OwnedBytes {
  return bytes as OwnedBytes;
}
