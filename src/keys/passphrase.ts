// Secret keys under a passphrase, on the platform's PBKDF2 and AES-CBC.
import { contentOf } from '../base/arguments.js';
import { equalBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import { nodeCrypto } from '../base/platform/node.js';
import { requireSubtle } from '../base/platform/subtle.js';
import type { OwnedBytes } from '../base/types.js';
import { fillRandom } from '../core/random.js';
import type { Kem, SecretKey } from '../core/types.js';
import { malformed } from '../formats/malformed.js';
import { writePem } from '../formats/pem.js';
import { withScratch } from '../formats/scratch.js';
import { requireStorable } from './algorithms.js';
import { readContainer } from './containers.js';
import {
  BLOCK_BYTES,
  type Encrypted,
  type Protection,
  readEncrypted,
  STRENGTH,
  unsupported,
  writeEncrypted,
} from './pbes2.js';
import { readSecretKey } from './read.js';
import { type KeyInput, scan } from './scan.js';
import { mismatch, ofKind } from './select.js';
import { writeSecretKey } from './write.js';

const SALT_BYTES = 16;

const subtle = () => requireSubtle('A key under a passphrase');

async function stretch(secret: OwnedBytes, { hash, rounds, salt, keyBytes }: Protection) {
  if (hash.startsWith('SHA-')) {
    const base = await subtle().importKey('raw', secret, 'PBKDF2', false, ['deriveBits']);
    const parameters = { name: 'PBKDF2', hash, salt, iterations: rounds };
    return new Uint8Array(await subtle().deriveBits(parameters, base, 8 * keyBytes));
  }
  const node = nodeCrypto();
  if (!node) throw unsupported(`the hash ${hash}, which this runtime lacks`);
  return new Promise<OwnedBytes>((resolve, reject) =>
    node.pbkdf2(secret, salt, rounds, keyBytes, hash, (error, bytes) =>
      error ? reject(error) : resolve(bytes as OwnedBytes),
    ),
  );
}

async function deriveKey(passphrase: string, protection: Protection): Promise<CryptoKey> {
  const secret = contentOf(passphrase, 'The passphrase') as OwnedBytes;
  let bytes: OwnedBytes | undefined;
  try {
    bytes = await stretch(secret, protection);
    return await subtle().importKey('raw', bytes, 'AES-CBC', false, ['encrypt', 'decrypt']);
  } catch (error) {
    if (error instanceof KemError) throw error;
    // Chromium has no AES-192, and Cloudflare Workers limit the rounds.
    const { hash, rounds, keyBytes } = protection;
    throw new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      `This runtime refused AES-${8 * keyBytes}-CBC, or PBKDF2 with ${rounds} rounds of ${hash}`,
      { cause: error },
    );
  } finally {
    secret.fill(0);
    bytes?.fill(0);
  }
}

function checkPassphrase(passphrase: unknown): void {
  if (typeof passphrase !== 'string') throw wrongType('The passphrase', 'a string', passphrase);
}

function randomBytes(length: number): OwnedBytes {
  const bytes = new Uint8Array(length);
  fillRandom(bytes);
  return bytes;
}

/** Writes a secret key as encrypted PKCS#8 in PEM: AES-256-CBC, after 600,000 rounds of PBKDF2. */
export async function encryptSecretKey(
  kem: Kem,
  key: SecretKey,
  passphrase: string,
): Promise<string> {
  requireStorable(kem, 'pem');
  checkPassphrase(passphrase);
  if (!passphrase) {
    throw new KemError('ERR_INVALID_OPTION', 'Expected a passphrase, got an empty string');
  }
  // Every byte that a decoder could not read becomes U+FFFD, so many passphrases would be one.
  if (passphrase.includes('\ufffd')) {
    throw malformed(
      'a passphrase that was read as UTF-8',
      'one with U+FFFD in place of some bytes',
    );
  }
  const protection = { ...STRENGTH, salt: randomBytes(SALT_BYTES), iv: randomBytes(BLOCK_BYTES) };
  const plain = writeSecretKey(kem, key, 'der');
  try {
    const cipherKey = await deriveKey(passphrase.normalize('NFC'), protection);
    const sealed = await subtle().encrypt({ name: 'AES-CBC', iv: protection.iv }, cipherKey, plain);
    const der = writeEncrypted({ ...protection, sealed: new Uint8Array(sealed) });
    return withScratch((scratch) => writePem('ENCRYPTED PRIVATE KEY', der, scratch));
  } finally {
    plain.fill(0);
  }
}

/** `scheme` is for a message. */
export function findEncrypted(input: KeyInput, scheme: string): Encrypted {
  return withScratch((scratch) => {
    const found = scan(input, scratch);
    const [first, ...others] = ofKind(found, 'encrypted').map(({ bytes }) => bytes);
    if (!found.some(({ kind }) => kind === 'encrypted')) throw mismatch(found, scheme, 'encrypted');
    if (!first) throw unsupported("OpenSSL's traditional encryption");
    if (others.every((other) => other && equalBytes(other, first))) return readEncrypted(first);
    throw new KemError(
      'ERR_INVALID_KEY',
      `Expected one encrypted secret key, got ${others.length + 1}; pass only the one to use`,
    );
  });
}

/**
 * Gives the PKCS#8 inside, for the caller to wipe. We write under the composed spelling of a
 * passphrase, but other tools, and version 0.1, use whichever was typed.
 */
export async function decryptPkcs8(
  { sealed, ...protection }: Encrypted,
  passphrase: string,
): Promise<Uint8Array> {
  const spellings = [passphrase.normalize('NFC'), passphrase, passphrase.normalize('NFD')];
  for (const spelling of new Set(spellings)) {
    const cipherKey = await deriveKey(spelling, protection);
    let plain: Uint8Array | undefined;
    try {
      const parameters = { name: 'AES-CBC', iv: protection.iv };
      plain = new Uint8Array(await subtle().decrypt(parameters, cipherKey, sealed));
      // CBC has no tag, and one wrong passphrase in 256 leaves good padding.
      readContainer(plain);
      return plain;
    } catch {
      plain?.fill(0);
    }
  }
  throw new KemError(
    'ERR_WRONG_PASSPHRASE',
    'The passphrase is wrong, or the encrypted key is damaged',
  );
}

/** Reads a secret key from encrypted PKCS#8, as PEM or DER. */
export async function decryptSecretKey(
  kem: Kem,
  input: KeyInput,
  passphrase: string,
): Promise<SecretKey> {
  const { name } = requireStorable(kem, 'pem');
  checkPassphrase(passphrase);
  const plain = await decryptPkcs8(findEncrypted(input, name), passphrase);
  try {
    return readSecretKey(kem, plain);
  } finally {
    plain.fill(0);
  }
}
