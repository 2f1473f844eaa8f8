import { equalBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import { secretStateOf } from '../core/key-objects.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import type { KeyParts } from '../formats/containers.js';
import { type Scratch, withScratch } from '../formats/scratch.js';
import { requireStorable } from './algorithms.js';
import type { Found, Kind } from './found.js';
import { type KeyInput, scan } from './scan.js';
import { selectKey } from './select.js';

/**
 * FIPS 203's hash check covers the public half alone. One exchange tests the secret half too. Its
 * coins are fixed, since a Cloudflare Worker has no random source while it starts; only a stand-in
 * for our own keys draws them.
 */
function decapsulatesFor(kem: Kem, key: SecretKey, publicKey: Uint8Array, scratch: Scratch) {
  const coins = new Uint8Array(kem.lengths.coins).fill(1);
  const { ciphertext, sharedSecret } =
    secretStateOf(key)?.engine.encapsulate(publicKey, coins) ?? kem.encapsulate(publicKey);
  return equalBytes(sharedSecret, scratch.adopt(kem.decapsulate(ciphertext, key)));
}

/** Imports a secret key, after checking that all its parts belong together. */
export function importSecret(kem: Kem, parts: KeyParts, scratch: Scratch): SecretKey {
  const secretKey = kem.importSecretKey((parts.seed ?? parts.expanded) as Uint8Array);
  const refusal = (got: string) =>
    new KemError('ERR_INVALID_KEY', `Expected a consistent secret key for ${kem.name}, got ${got}`);
  try {
    const publicKey = kem.getPublicKey(secretKey);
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

export function publicKeyAmong(found: readonly Found[], kem: Kem, wanted: Kind): PublicKey {
  const bytesOf = ({ publicKey }: KeyParts) => publicKey as Uint8Array;
  return kem.importPublicKey(bytesOf(selectKey(found, kem, wanted, bytesOf)));
}

/**
 * Reads a public key from SPKI (PEM or DER), a JWK or an age recipient, whichever it is given.
 * @throws {KemError} `ERR_INVALID_ENCODING` for damage or no key file, `ERR_INVALID_KEY` for another
 * kind of key or two different ones, and `ERR_INPUT_TOO_LARGE` for over 1 MB.
 */
export function readPublicKey(kem: Kem, input: KeyInput): PublicKey {
  const { lengths } = requireStorable(kem);
  return withScratch((scratch) => publicKeyAmong(scan(input, scratch, lengths), kem, 'public'));
}

/**
 * Reads a secret key from PKCS#8 (PEM or DER), a JWK or an age identity, whichever it is given.
 * @throws {KemError} As `readPublicKey`, and `ERR_ENCRYPTED_KEY` for a key under a passphrase.
 */
export function readSecretKey(kem: Kem, input: KeyInput): SecretKey {
  const { lengths } = requireStorable(kem);
  return withScratch((scratch) => {
    const identify = (parts: KeyParts) => {
      const key = importSecret(kem, parts, scratch);
      const bytes = scratch.adopt(key.export());
      key.destroy();
      return bytes;
    };
    const found = scan(input, scratch, lengths);
    return importSecret(kem, selectKey(found, kem, 'secret', identify), scratch);
  });
}
