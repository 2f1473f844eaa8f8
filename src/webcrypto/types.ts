// The types of the WICG draft "Modern Algorithms in the Web Cryptography API". They name no global
// type, so they fit a project with the DOM's types, with Node's or with neither, and change none.
import type { Bytes } from '../base/types.js';
import type { CryptoKeyLike } from '../core/types.js';

export type { CryptoKeyLike };

export type KemKeyUsage =
  'encapsulateKey' | 'encapsulateBits' | 'decapsulateKey' | 'decapsulateBits';
export type ModernKeyUsage =
  | KemKeyUsage
  | 'encrypt'
  | 'decrypt'
  | 'sign'
  | 'verify'
  | 'deriveKey'
  | 'deriveBits'
  | 'wrapKey'
  | 'unwrapKey';
type BinaryFormat =
  'raw' | 'raw-public' | 'raw-private' | 'raw-seed' | 'raw-secret' | 'spki' | 'pkcs8';
export type ModernKeyFormat = BinaryFormat | 'jwk';

/** A key that passes for the `CryptoKey` of the DOM and of Node. */
export interface ModernCryptoKey extends CryptoKeyLike {
  readonly type: 'public' | 'private' | 'secret';
  /** Loose enough to pass for a platform's list, which may lack the usages of a KEM. */
  // biome-ignore lint/suspicious/noExplicitAny: no other type is assignable to every such list
  readonly usages: ModernKeyUsage[] & any[];
}

export interface ModernCryptoKeyPair {
  publicKey: ModernCryptoKey;
  privateKey: ModernCryptoKey;
}

interface NamedParameters {
  readonly name: string;
  // biome-ignore lint/suspicious/noExplicitAny: with unknown, an interface such as AesGcmParams would not fit
  readonly [member: string]: any;
}

/** An algorithm's name, alone or with the parameters that the call needs. */
export type AlgorithmParameters = string | NamedParameters;
export type ImportAlgorithm = AlgorithmParameters;

type JwkText = 'kty' | 'alg' | 'use' | 'pub' | 'priv' | 'k' | 'crv' | 'x' | 'y';
type RsaJwkText = 'n' | 'e' | 'd' | 'p' | 'q' | 'dp' | 'dq' | 'qi';

export interface ModernJsonWebKey extends Partial<Record<JwkText | RsaJwkText, string>> {
  ext?: boolean;
  key_ops?: string[];
  oth?: { d?: string; r?: string; t?: string }[];
}

export interface EncapsulatedBits {
  sharedKey: ArrayBuffer;
  ciphertext: ArrayBuffer;
}

export interface EncapsulatedKey {
  sharedKey: ModernCryptoKey;
  ciphertext: ArrayBuffer;
}

/** The last three arguments of every method that makes a key. */
type NewKey = [
  algorithm: AlgorithmParameters,
  extractable: boolean,
  usages: Iterable<ModernKeyUsage>,
];

/** Each rejects with the `DOMException` or `TypeError` that the draft gives it. */
export interface KemMethods {
  generateKey(
    algorithm: AlgorithmParameters,
    extractable: boolean,
    usages: Iterable<KemKeyUsage>,
  ): Promise<ModernCryptoKeyPair>;
  importKey(
    format: ModernKeyFormat,
    data: Bytes | ModernJsonWebKey,
    ...key: NewKey
  ): Promise<ModernCryptoKey>;
  exportKey(format: 'jwk', key: CryptoKeyLike): Promise<ModernJsonWebKey>;
  exportKey(format: BinaryFormat, key: CryptoKeyLike): Promise<ArrayBuffer>;
  exportKey(format: ModernKeyFormat, key: CryptoKeyLike): Promise<ArrayBuffer | ModernJsonWebKey>;
  getPublicKey(
    privateKey: CryptoKeyLike,
    usages: Iterable<ModernKeyUsage>,
  ): Promise<ModernCryptoKey>;
  encapsulateBits(kem: AlgorithmParameters, publicKey: CryptoKeyLike): Promise<EncapsulatedBits>;
  decapsulateBits(
    kem: AlgorithmParameters,
    privateKey: CryptoKeyLike,
    ciphertext: Bytes,
  ): Promise<ArrayBuffer>;
  encapsulateKey(
    kem: AlgorithmParameters,
    publicKey: CryptoKeyLike,
    ...sharedKey: NewKey
  ): Promise<EncapsulatedKey>;
  decapsulateKey(
    kem: AlgorithmParameters,
    privateKey: CryptoKeyLike,
    ciphertext: Bytes,
    ...sharedKey: NewKey
  ): Promise<ModernCryptoKey>;
  wrapKey(
    format: ModernKeyFormat,
    key: CryptoKeyLike,
    wrappingKey: CryptoKeyLike,
    wrapAlgorithm: AlgorithmParameters,
  ): Promise<ArrayBuffer>;
  unwrapKey(
    format: ModernKeyFormat,
    wrapped: Bytes,
    unwrappingKey: CryptoKeyLike,
    unwrapAlgorithm: AlgorithmParameters,
    ...key: NewKey
  ): Promise<ModernCryptoKey>;
}

/** The other methods, for the keys and projects that the platform's own types do not cover. */
interface OtherMethods {
  generateKey(...key: NewKey): Promise<ModernCryptoKey | ModernCryptoKeyPair>;
  digest(algorithm: AlgorithmParameters, data: Bytes): Promise<ArrayBuffer>;
  encrypt(algorithm: AlgorithmParameters, key: CryptoKeyLike, data: Bytes): Promise<ArrayBuffer>;
  decrypt(algorithm: AlgorithmParameters, key: CryptoKeyLike, data: Bytes): Promise<ArrayBuffer>;
  sign(algorithm: AlgorithmParameters, key: CryptoKeyLike, data: Bytes): Promise<ArrayBuffer>;
  verify(
    algorithm: AlgorithmParameters,
    key: CryptoKeyLike,
    signature: Bytes,
    data: Bytes,
  ): Promise<boolean>;
  deriveBits(
    algorithm: AlgorithmParameters,
    baseKey: CryptoKeyLike,
    length?: number | null,
  ): Promise<ArrayBuffer>;
  deriveKey(
    derivation: AlgorithmParameters,
    baseKey: CryptoKeyLike,
    ...key: NewKey
  ): Promise<ModernCryptoKey>;
}

/** The type of `crypto.subtle` in the project that imports this, if it has one. */
type PlatformMethods = typeof globalThis extends { crypto: { subtle: infer Subtle } }
  ? Subtle
  : unknown;

export type ModernSubtleCrypto = KemMethods & PlatformMethods & OtherMethods;
