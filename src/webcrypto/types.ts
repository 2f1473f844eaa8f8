// The types of the WICG draft "Modern Algorithms in the Web Cryptography API", beside the DOM's.
/// <reference lib="dom" preserve="true" />

export type KemKeyUsage =
  'encapsulateKey' | 'encapsulateBits' | 'decapsulateKey' | 'decapsulateBits';
export type ModernKeyUsage = KeyUsage | KemKeyUsage;
export type ModernKeyFormat = KeyFormat | 'raw-public' | 'raw-private' | 'raw-seed' | 'raw-secret';
type BinaryFormat = Exclude<ModernKeyFormat, 'jwk'>;

/** What `importKey` takes for its algorithm. */
export type ImportAlgorithm =
  | AlgorithmIdentifier
  | AesKeyAlgorithm
  | EcKeyImportParams
  | HmacImportParams
  | RsaHashedImportParams;

export interface ModernJsonWebKey extends JsonWebKey {
  pub?: string;
  priv?: string;
}

export interface EncapsulatedBits {
  sharedKey: ArrayBuffer;
  ciphertext: ArrayBuffer;
}

export interface EncapsulatedKey {
  sharedKey: CryptoKey;
  ciphertext: ArrayBuffer;
}

type Usages = Iterable<ModernKeyUsage>;

export interface KemMethods {
  generateKey(
    algorithm: AlgorithmIdentifier,
    extractable: boolean,
    usages: Iterable<KemKeyUsage>,
  ): Promise<CryptoKeyPair>;
  importKey(
    format: ModernKeyFormat,
    data: BufferSource | ModernJsonWebKey,
    algorithm: ImportAlgorithm,
    extractable: boolean,
    usages: Usages,
  ): Promise<CryptoKey>;
  exportKey(format: 'jwk', key: CryptoKey): Promise<ModernJsonWebKey>;
  exportKey(format: BinaryFormat, key: CryptoKey): Promise<ArrayBuffer>;
  getPublicKey(privateKey: CryptoKey, usages: Usages): Promise<CryptoKey>;
  encapsulateBits(algorithm: AlgorithmIdentifier, publicKey: CryptoKey): Promise<EncapsulatedBits>;
  decapsulateBits(
    algorithm: AlgorithmIdentifier,
    privateKey: CryptoKey,
    ciphertext: BufferSource,
  ): Promise<ArrayBuffer>;
  encapsulateKey(
    algorithm: AlgorithmIdentifier,
    publicKey: CryptoKey,
    sharedAlgorithm: ImportAlgorithm,
    extractable: boolean,
    usages: Usages,
  ): Promise<EncapsulatedKey>;
  decapsulateKey(
    algorithm: AlgorithmIdentifier,
    privateKey: CryptoKey,
    ciphertext: BufferSource,
    sharedAlgorithm: ImportAlgorithm,
    extractable: boolean,
    usages: Usages,
  ): Promise<CryptoKey>;
  wrapKey(
    format: ModernKeyFormat,
    key: CryptoKey,
    wrappingKey: CryptoKey,
    wrapAlgorithm: Parameters<SubtleCrypto['wrapKey']>[3],
  ): Promise<ArrayBuffer>;
  unwrapKey(
    format: ModernKeyFormat,
    wrapped: BufferSource,
    unwrappingKey: CryptoKey,
    unwrapAlgorithm: Parameters<SubtleCrypto['unwrapKey']>[3],
    algorithm: ImportAlgorithm,
    extractable: boolean,
    usages: Usages,
  ): Promise<CryptoKey>;
}

export type ModernSubtleCrypto = KemMethods & SubtleCrypto;
