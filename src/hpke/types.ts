import type { Bytes, OwnedBytes } from '../base/types.js';

export type KdfName = 'HKDF-SHA256' | 'HKDF-SHA384' | 'HKDF-SHA512' | 'SHAKE128' | 'SHAKE256';
export type AeadName = 'AES-128-GCM' | 'AES-256-GCM' | 'ChaCha20-Poly1305' | 'export-only';

/** Both sides must give the same options; none of them is sent. A string stands for its UTF-8. */
export interface HpkeOptions {
  /** The default is HKDF-SHA256. */
  kdf?: KdfName | undefined;
  /** The default is AES-256-GCM. */
  aead?: AeadName | undefined;
  /** Names the purpose, so that a message sealed for one cannot be opened for another. */
  info?: Bytes | string | undefined;
  /** Authenticated but not encrypted. For `seal` and `open` alone; a context takes it by message. */
  aad?: Bytes | string | undefined;
  /** A secret that both sides already share: at least 32 random bytes, and a name for them. */
  psk?: { key: Bytes; id: Bytes | string } | undefined;
  /** Required for a scheme with no registered id, and refused for the others. */
  kemId?: number | undefined;
}

export type ContextOptions = Omit<HpkeOptions, 'aad'>;

export interface Exporter {
  /**
   * Derives a secret that the other side gets from the same `context` and `length`.
   *
   * @throws `ERR_INVALID_LENGTH` for more bytes than the KDF can give.
   */
  export(context: Bytes | string, length: number): Promise<OwnedBytes>;
}

export interface Context extends Exporter {
  /** Wipes the keys, once the calls already made are done. Later ones throw `ERR_KEY_DESTROYED`. */
  destroy(): void;
  /** The same as `destroy`, for `using` declarations. */
  [Symbol.dispose](): void;
}

export interface Sender extends Context {
  /** Send this to the recipient, once. */
  readonly enc: OwnedBytes;
  /** Seals the next message. Calls count in the order in which they are made, awaited or not. */
  seal(plaintext: Bytes | string, aad?: Bytes | string): Promise<OwnedBytes>;
}

export interface Recipient extends Context {
  /**
   * Opens the next message. After a failure it still expects the same one.
   *
   * @throws `ERR_AUTHENTICATION_FAILED` for any other bytes.
   */
  open(ciphertext: Bytes, aad?: Bytes | string): Promise<OwnedBytes>;
}
