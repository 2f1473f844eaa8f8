// Secret keys under a passphrase: PKCS#8 for a scheme that has an OID, and a JWK for the others.
import { asciiBytes, equalBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import type { Kem, SecretKey } from '../core/types.js';
import { malformed } from '../formats/malformed.js';
import { withScratch } from '../formats/scratch.js';
import { formatsOf, requireStorable } from './algorithms.js';
import { checkRounds, deriveKey } from './derive.js';
import { lockJwk, readLockedJwk } from './jwe.js';
import { lockPkcs8, readLockedPkcs8, unsupported } from './pbes2.js';
import { readSecretKey } from './read.js';
import { type KeyInput, scan } from './scan.js';
import { mismatch, ofKind } from './select.js';
import { writeSecretKey } from './write.js';

/**
 * Holds copies, so that the input may change while the passphrase is stretched.
 * @internal Its types are the DOM's, which must stay out of the declarations.
 */
type Locked = ReturnType<typeof readLockedPkcs8 | typeof readLockedJwk>;

function checkPassphrase(passphrase: unknown): void {
  if (typeof passphrase !== 'string') throw wrongType('The passphrase', 'a string', passphrase);
}

/**
 * Encrypts a secret key under a passphrase, as PKCS#8 in PEM. A scheme with no OID gives an
 * encrypted JWK instead.
 * @throws {KemError} `ERR_INVALID_OPTION` for an empty passphrase, and `ERR_INVALID_ENCODING` for
 * one with U+FFFD or a lone surrogate in it.
 */
export async function encryptSecretKey(
  kem: Kem,
  key: SecretKey,
  passphrase: string,
): Promise<string> {
  const hasOid = formatsOf(requireStorable(kem)).includes('der');
  checkPassphrase(passphrase);
  if (!passphrase) {
    throw new KemError('ERR_INVALID_OPTION', 'Expected a passphrase, got an empty string');
  }
  // Every byte that a decoder could not read becomes U+FFFD, so many passphrases would be one.
  if (passphrase.includes('\ufffd')) {
    throw malformed('a passphrase in UTF-8', 'one with U+FFFD in place of some bytes');
  }
  const plain = hasOid
    ? writeSecretKey(kem, key, 'der')
    : asciiBytes(JSON.stringify(writeSecretKey(kem, key, 'jwk')));
  try {
    return await (hasOid ? lockPkcs8 : lockJwk)(plain, passphrase.normalize('NFC'));
  } finally {
    plain.fill(0);
  }
}

/** @internal `scheme` is for a message. */
export function findLocked(input: KeyInput, scheme: string): Locked {
  return withScratch((scratch) => {
    const found = scan(input, scratch);
    const [first, ...others] = ofKind(found, 'encrypted');
    if (!first) throw mismatch(found, scheme, 'encrypted');
    const { bytes, format } = first;
    if (!bytes) throw unsupported("OpenSSL's traditional encryption");
    if (!others.every((other) => other.bytes && equalBytes(other.bytes, bytes))) {
      throw new KemError(
        'ERR_INVALID_KEY',
        `Expected one encrypted secret key, got ${others.length + 1}; pass only the one to use`,
      );
    }
    const locked = format === 'jwk' ? readLockedJwk(bytes) : readLockedPkcs8(bytes);
    checkRounds(locked.derivation);
    return locked;
  });
}

/**
 * Gives the key file inside, for the caller to wipe. We write under the composed spelling of a
 * passphrase, but other tools, and version 0.1, use whichever was typed.
 * @internal
 */
export async function unlock(locked: Locked, passphrase: string): Promise<Uint8Array> {
  const spellings = [passphrase.normalize('NFC'), passphrase, passphrase.normalize('NFD')];
  for (const spelling of new Set(spellings)) {
    const key = await deriveKey(spelling, locked.derivation, locked.cipher);
    const plain = await locked.decrypt(key).catch(() => undefined);
    if (plain) return plain;
  }
  const message = 'The passphrase is wrong, or the encrypted key is damaged';
  throw new KemError('ERR_WRONG_PASSPHRASE', message);
}

/**
 * Reads a secret key from encrypted PKCS#8, as PEM or DER, or from an encrypted JWK.
 * @throws {KemError} `ERR_WRONG_PASSPHRASE`, `ERR_ENCRYPTED_KEY` for a cipher that is not supported,
 * `ERR_PARAMETERS_TOO_LARGE` for over 10 million rounds, and whatever `readSecretKey` throws.
 */
export async function decryptSecretKey(
  kem: Kem,
  input: KeyInput,
  passphrase: string,
): Promise<SecretKey> {
  const { name } = requireStorable(kem);
  checkPassphrase(passphrase);
  const plain = await unlock(findLocked(input, name), passphrase);
  try {
    return readSecretKey(kem, plain);
  } finally {
    plain.fill(0);
  }
}
