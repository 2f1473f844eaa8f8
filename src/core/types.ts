import type { Backend, Bytes, OwnedBytes } from '../base/types.js';

export type { Backend, Bytes, OwnedBytes };

export interface LoadOptions {
  /** The default is the fastest that works. Naming one that cannot run here is an error. */
  backend?: Backend | undefined;
  /** Allows a scheme whose `status` is `'insecure'`. */
  allowInsecure?: boolean | undefined;
}

export interface ImportOptions {
  /**
   * Spends time and memory now so that each later use of the key is faster, where the scheme can.
   * The results are the same bytes.
   */
  precompute?: boolean | undefined;
}

/** Sizes in bytes. */
export interface Lengths {
  readonly publicKey: number;
  /** What `SecretKey.export()` returns. */
  readonly secretKey: number;
  readonly ciphertext: number;
  readonly sharedSecret: number;
  /** All the randomness of one key pair: the argument of `keyPairFromSeed`. */
  readonly seed: number;
  /** All the randomness of one encapsulation. */
  readonly coins: number;
}

export interface SchemeInfo {
  readonly name: string;
  /**
   * `standard`: defined by a standard or a standards draft. `research`: from a paper, for study.
   * `insecure`: meant to be broken.
   */
  readonly status: 'standard' | 'research' | 'insecure';
  /** May a secret key decapsulate twice? If not, `decapsulate` destroys it. */
  readonly reusable: boolean;
  readonly lengths: Lengths;
}

/** A public key that has been checked and expanded once, for repeated encapsulation. */
export interface PublicKey {
  /** The key's bytes, as they are sent. */
  export(): OwnedBytes;
}

/**
 * A secret key. It shows nothing to `console.log`, and works with any `Kem` of the same name,
 * whatever the backend. `JSON.stringify` and `structuredClone` throw, so store its `export()`.
 */
export interface SecretKey {
  /**
   * A copy of the key's bytes, for `importSecretKey`. Wiping the copy is up to you.
   *
   * @throws {KemError} `ERR_KEY_DESTROYED` once the key is destroyed.
   */
  export(): OwnedBytes;
  /**
   * A copy of the seed, for the schemes that store keys as seeds: ML-KEM and every hybrid but
   * X25519MLKEM768. `undefined` for other schemes, and for a key imported in expanded form.
   *
   * @throws {KemError} `ERR_KEY_DESTROYED` once the key is destroyed.
   */
  exportSeed(): OwnedBytes | undefined;
  /** Wipes the key. Any later use throws `ERR_KEY_DESTROYED`; destroying twice is harmless. */
  destroy(): void;
  /** The same as `destroy`, for `using` declarations. */
  [Symbol.dispose](): void;
}

/** What the `CryptoKey` types of the DOM, of Node and of `lattice-kem/webcrypto` have in common. */
export interface CryptoKeyLike {
  readonly type: string;
  readonly extractable: boolean;
  readonly algorithm: { readonly name: string };
  readonly usages: readonly string[];
}

export interface KeyPair {
  publicKey: OwnedBytes;
  secretKey: SecretKey;
}

export interface Encapsulation {
  /** Send this to the holder of the secret key. */
  ciphertext: OwnedBytes;
  /** Keep this: it is what `decapsulate` gives the other side. */
  sharedSecret: OwnedBytes;
}

/**
 * One key encapsulation scheme on one backend. Beside what each method lists, it throws
 * `ERR_INVALID_TYPE` for an argument of the wrong type, and `ERR_OUT_OF_MEMORY`.
 */
export interface Kem extends SchemeInfo {
  readonly backend: Backend;
  /**
   * Makes a key pair from the platform's secure random source.
   *
   * @throws {KemError} `ERR_RANDOM_UNAVAILABLE` if there is no such source.
   */
  generateKeyPair(): KeyPair;
  /**
   * Derives a key pair from `lengths.seed` secret random bytes. Never use one seed for two schemes.
   *
   * @throws {KemError} `ERR_INVALID_LENGTH` for a seed of another length.
   */
  keyPairFromSeed(seed: Bytes): KeyPair;
  /**
   * Checks and expands a public key once, so that each encapsulation to it costs less.
   *
   * @throws {KemError} `ERR_INVALID_LENGTH` or `ERR_INVALID_KEY` for a malformed key, and
   * `ERR_INVALID_OPTION` for an unknown option.
   */
  importPublicKey(bytes: Bytes, options?: ImportOptions): PublicKey;
  /**
   * Reads what `SecretKey.export()` or `SecretKey.exportSeed()` returned.
   *
   * @throws {KemError} `ERR_INVALID_LENGTH` or `ERR_INVALID_KEY` for a malformed key, and
   * `ERR_INVALID_OPTION` for an unknown option.
   */
  importSecretKey(bytes: Bytes, options?: ImportOptions): SecretKey;
  /**
   * The public key of a secret key, however that was made or imported. Only where `reusable`.
   *
   * @throws {KemError} `ERR_UNSUPPORTED_SCHEME` for a single-use scheme, `ERR_INVALID_KEY` for
   * another scheme's key, and `ERR_KEY_DESTROYED`.
   */
  getPublicKey(secretKey: SecretKey): OwnedBytes;
  /**
   * Makes a fresh shared secret, and the ciphertext that carries it to the key's holder.
   *
   * @throws {KemError} `ERR_INVALID_LENGTH` or `ERR_INVALID_KEY` for a key that is malformed or
   * belongs to another scheme, and `ERR_RANDOM_UNAVAILABLE`.
   */
  encapsulate(publicKey: Bytes | PublicKey): Encapsulation;
  /**
   * Recovers the shared secret. A ciphertext that was tampered with gives a different secret or the
   * same one, not an error; only a hybrid refuses a point that is off its curve or of small order.
   * Where `reusable` is false, this destroys the key.
   *
   * @throws {KemError} `ERR_INVALID_LENGTH` or `ERR_INVALID_CIPHERTEXT` for a malformed ciphertext,
   * `ERR_INVALID_KEY` for another scheme's key, and `ERR_KEY_DESTROYED`.
   */
  decapsulate(ciphertext: Bytes, secretKey: SecretKey): OwnedBytes;
  /**
   * As `encapsulate`. Calls that wait together are run together, and the event loop keeps turning.
   *
   * @throws {KemError} As a rejection, whatever `encapsulate` would throw.
   */
  encapsulateAsync(publicKey: Bytes | PublicKey): Promise<Encapsulation>;
  /**
   * As `decapsulate`, in the manner of `encapsulateAsync`. The arguments may be reused at once.
   *
   * @throws {KemError} As a rejection, whatever `decapsulate` would throw.
   */
  decapsulateAsync(ciphertext: Bytes, secretKey: SecretKey): Promise<OwnedBytes>;
}
