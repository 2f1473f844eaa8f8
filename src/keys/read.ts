import { equalBytes } from '../bytes.js';
import { KemError } from '../errors.js';
import type { Bytes, Kem, PublicKey, SecretKey } from '../types.js';
import { algorithmOf } from './algorithms.js';
import { findKeys } from './detect.js';
import { CERTIFICATE, type Found, type KeyParts, malformed, type Role } from './found.js';
import { type Scratch, withScratch } from './scratch.js';

/** PEM or JWK as text or bytes, DER as bytes or base64, or a JWK or JWK Set as an object. */
export type KeyInput = string | Bytes | object;

const MOST_THINGS_NAMED = 3;
/** An expanded ML-KEM key ends with its public key, that key's hash (32) and z (32). */
const BYTES_AFTER_PUBLIC_KEY = 64;

function adviceOn(found: readonly Found[], kem: Kem, wanted: Role): string {
  if (wanted === 'public' && found.some(({ key }) => key?.algorithm.name === kem.name)) {
    return '; keep that one private, and share what writePublicKey gives';
  }
  if (found.some(({ encrypted }) => encrypted)) {
    return '; decrypt it first, as with `openssl pkey -in FILE`';
  }
  if (wanted === 'public' && found.includes(CERTIFICATE)) {
    return '; verify it, then take its key out, as with `openssl x509 -pubkey -noout -in FILE`';
  }
  return '';
}

function mismatch(found: readonly Found[], kem: Kem, wanted: Role): KemError {
  const things = [...new Set(found.map(({ description }) => description))];
  const named = things.slice(0, MOST_THINGS_NAMED);
  if (things.length > named.length) named.push('more');
  return new KemError(
    found.some(({ encrypted }) => encrypted) ? 'ERR_ENCRYPTED_KEY' : 'ERR_INVALID_KEY',
    `Expected a ${wanted} key for ${kem.name}, got ${named.join(' and ')}${adviceOn(found, kem, wanted)}`,
  );
}

/** `importSecretKey` goes by length, so a part of the wrong size could pass as another. */
function checkLengths({ name, lengths }: Kem, { publicKey, seed, expanded }: KeyParts): void {
  const check = (what: string, part: Uint8Array | undefined, length: number) => {
    if (!part || part.length === length) return;
    throw malformed(`${length} bytes as the ${what} for ${name}`, `${part.length}`);
  };
  check('public key', publicKey, lengths.publicKey);
  check('seed', seed, lengths.seed);
  check('expanded key', expanded, lengths.secretKey);
}

/**
 * Finds the input's keys for this scheme and role, and gives the first. Any others must be the same
 * key, going by `identify`, since nothing says which of two was meant.
 */
function selectKey(
  kem: Kem,
  input: unknown,
  wanted: Role,
  scratch: Scratch,
  identify: (parts: KeyParts) => Uint8Array,
): KeyParts {
  const algorithm = algorithmOf(kem);
  const found = findKeys(input, wanted, kem.lengths, scratch);
  const keys = found.flatMap(({ key }) =>
    key?.algorithm === algorithm && key.role === wanted ? [key] : [],
  );
  for (const key of keys) checkLengths(kem, key);
  const [first, ...others] = keys;
  if (!first) throw mismatch(found, kem, wanted);
  if (others.length === 0) return first;

  const identity = identify(first);
  if (others.every((other) => equalBytes(identify(other), identity))) {
    return keys.find(({ seed }) => seed) ?? first;
  }
  throw new KemError(
    'ERR_INVALID_KEY',
    `Expected one ${wanted} key for ${kem.name}, got ${keys.length} that are not all the same; pass only the one to use`,
  );
}

/** FIPS 203's hash check covers the public half alone. One exchange tests the secret half too. */
function decapsulatesFor(kem: Kem, key: SecretKey, publicKey: Uint8Array, scratch: Scratch) {
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  return equalBytes(scratch.adopt(sharedSecret), scratch.adopt(kem.decapsulate(ciphertext, key)));
}

function expand(kem: Kem, { seed, expanded }: KeyParts) {
  if (seed) return kem.keyPairFromSeed(seed);
  const bytes = expanded as Uint8Array;
  const end = bytes.length - BYTES_AFTER_PUBLIC_KEY;
  const publicKey = bytes.subarray(end - kem.lengths.publicKey, end);
  return { publicKey, secretKey: kem.importSecretKey(bytes) };
}

/** Imports a secret key, after checking that all its parts belong together. */
function importSecret(kem: Kem, parts: KeyParts, scratch: Scratch): SecretKey {
  const { publicKey, secretKey } = expand(kem, parts);
  const refusal = (got: string) =>
    new KemError('ERR_INVALID_KEY', `Expected a consistent secret key for ${kem.name}, got ${got}`);
  try {
    if (parts.publicKey && !equalBytes(parts.publicKey, publicKey)) {
      throw refusal('one stored with a public key that is not its own');
    }
    if (!parts.seed) {
      if (!decapsulatesFor(kem, secretKey, publicKey, scratch)) {
        throw refusal('one that cannot decapsulate for its own public key');
      }
    } else if (parts.expanded && !equalBytes(parts.expanded, scratch.adopt(secretKey.export()))) {
      throw refusal('a seed that does not give the expanded key stored with it');
    }
    return secretKey;
  } catch (error) {
    secretKey.destroy();
    throw error;
  }
}

/** Reads an ML-KEM or X-Wing public key from SPKI (PEM or DER) or a JWK, whichever it is given. */
export function readPublicKey(kem: Kem, input: KeyInput): PublicKey {
  const bytesOf = ({ publicKey }: KeyParts) => publicKey as Uint8Array;
  return withScratch((scratch) => {
    const parts = selectKey(kem, input, 'public', scratch, bytesOf);
    return kem.importPublicKey(bytesOf(parts));
  });
}

/** Reads an ML-KEM or X-Wing secret key from PKCS#8 (PEM or DER) or a JWK, whichever it is given. */
export function readSecretKey(kem: Kem, input: KeyInput): SecretKey {
  return withScratch((scratch) => {
    const identify = (parts: KeyParts) => {
      const key = importSecret(kem, parts, scratch);
      const bytes = scratch.adopt(key.export());
      key.destroy();
      return bytes;
    };
    return importSecret(kem, selectKey(kem, input, 'secret', scratch, identify), scratch);
  });
}
