import type { Backend, Bytes, OwnedBytes } from '../base/types.js';
import type { CryptoKeyLike, PublicKey, SecretKey } from '../core/types.js';

/** An X-Wing public key, as an object or raw bytes, or a key file with any number of them. */
export type Recipient = PublicKey | CryptoKeyLike | Bytes | string;
export type Recipients = Recipient | readonly Recipient[];

/** An X-Wing secret key, or a key file with any number of them and of classical age identities. */
export type Identity = SecretKey | CryptoKeyLike | Bytes | string;
export type Identities = Identity | readonly Identity[];

export interface AgeOptions {
  /** Encrypts to ASCII text, which is a third longer. Decryption recognises it unasked. */
  armor?: boolean | undefined;
  /** The default is the fastest that works. */
  backend?: Backend | undefined;
}

/** A `Blob`, a `File`, or anything else that can give a range of its bytes. */
export interface BlobLike {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export interface AgeFile {
  /** The length of the plaintext, which has been authenticated. */
  readonly size: number;
  /**
   * Decrypts `length` bytes from `offset`, or as many as there are before the end.
   *
   * @throws `ERR_AUTHENTICATION_FAILED` if that part of the file was altered, and
   * `ERR_INVALID_LENGTH` for a number that is negative or not whole.
   */
  read(offset: number, length: number): Promise<OwnedBytes>;
}
