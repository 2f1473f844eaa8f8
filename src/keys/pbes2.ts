// EncryptedPrivateKeyInfo (RFC 5958) under PBES2 with PBKDF2 and AES-CBC (RFC 8018).
import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import {
  type Element,
  hasTags,
  INTEGER,
  OCTET_STRING,
  readElement,
  readFields,
  readIdentifier,
  SEQUENCE,
  writeElement,
  writeIdentifier,
} from '../formats/der.js';
import { malformed } from '../formats/malformed.js';
import { writePem } from '../formats/pem.js';
import { withScratch } from '../formats/scratch.js';
import { readContainer } from './containers.js';
import { type Derivation, deriveKey, randomBytes, SALT_BYTES, subtle } from './derive.js';

const BLOCK_BYTES = 16;

const PBES2 = '1.2.840.113549.1.5.13';
const PBKDF2 = '1.2.840.113549.1.5.12';
const SCRYPT = '1.3.6.1.4.1.11591.4.11';
const HMAC_SHA1 = '1.2.840.113549.2.7';
const HMAC_SHA256 = '1.2.840.113549.2.9';
const AES_256_CBC = '2.16.840.1.101.3.4.1.42';
const NULL = 0x05;

/** Each HMAC's hash. WebCrypto lacks those in lower case, which have node:crypto's names. */
const HASHES: Readonly<Record<string, string>> = {
  '1.2.840.113549.2.7': 'SHA-1',
  '1.2.840.113549.2.8': 'sha224',
  '1.2.840.113549.2.9': 'SHA-256',
  '1.2.840.113549.2.10': 'SHA-384',
  '1.2.840.113549.2.11': 'SHA-512',
  '1.2.840.113549.2.12': 'sha512-224',
  '1.2.840.113549.2.13': 'sha512-256',
};

/** The key length of each AES-CBC. */
const KEY_BYTES: Readonly<Record<string, number>> = {
  '2.16.840.1.101.3.4.1.2': 16,
  '2.16.840.1.101.3.4.1.22': 24,
  '2.16.840.1.101.3.4.1.42': 32,
};

/** What we write. 600,000 is 0x0927c0. */
const STRENGTH = { hash: 'SHA-256', rounds: 600_000, keyBytes: 32 };
const ROUNDS_AS_DER = [0x09, 0x27, 0xc0];

export function unsupported(got: string): KemError {
  return new KemError(
    'ERR_ENCRYPTED_KEY',
    `Expected a key encrypted with PBKDF2 and AES-CBC, got ${got}; encrypt it again, as with \`openssl pkcs8 -topk8 -v2 aes-256-cbc\``,
  );
}

const damaged = () => malformed('the parameters of an encrypted key', 'damaged ones');

function fieldsOf(element: Element | undefined): Element[] {
  if (element) return readFields(element);
  throw damaged();
}

function readPositive({ content }: Element): number {
  const value = content.reduce((sum, byte) => 256 * sum + byte, 0);
  if (value > 0 && (content[0] as number) < 0x80) return value;
  throw damaged();
}

function readPbkdf2(identifier: Element | undefined, keyBytes: number): Derivation {
  const [oid, parameters] = readIdentifier(identifier);
  if (oid !== PBKDF2) throw unsupported(oid === SCRYPT ? 'scrypt' : `the derivation ${oid}`);
  const fields = fieldsOf(parameters);
  const hmac = fields.at(-1)?.tag === SEQUENCE ? readIdentifier(fields.pop())[0] : HMAC_SHA1;
  const length = hasTags(fields, OCTET_STRING, INTEGER, INTEGER) ? fields.pop() : undefined;
  if (!hasTags(fields, OCTET_STRING, INTEGER) || (length && readPositive(length) !== keyBytes)) {
    throw damaged();
  }
  const [salt, count] = fields as [Element, Element];
  const hash = HASHES[hmac];
  if (!hash) throw unsupported(`the HMAC ${hmac}`);
  return { hash, rounds: readPositive(count), salt: salt.content.slice(), keyBytes };
}

/** Gives how to derive the key, and a function that decrypts with it or rejects. */
export function readLockedPkcs8(der: Uint8Array) {
  const [identifier, { content: ciphertext }] = readFields(readElement(der)) as [Element, Element];
  const [scheme, parameters] = readIdentifier(identifier);
  if (scheme !== PBES2) throw unsupported(`the older scheme ${scheme}`);
  const [derivation, encryption] = fieldsOf(parameters);
  const [cipher, iv] = readIdentifier(encryption);
  const keyBytes = KEY_BYTES[cipher];
  if (!keyBytes) throw unsupported(`the cipher ${cipher}`);
  if (iv?.tag !== OCTET_STRING || iv.content.length !== BLOCK_BYTES) throw damaged();
  if (ciphertext.length === 0 || ciphertext.length % BLOCK_BYTES !== 0) {
    throw malformed('an encrypted key of whole AES blocks', `${ciphertext.length} bytes`);
  }
  const mode = { name: 'AES-CBC', iv: iv.content.slice() };
  const sealed = ciphertext.slice();
  const decrypt = async (key: CryptoKey) => {
    const plain = new Uint8Array(await subtle().decrypt(mode, key, sealed));
    try {
      // CBC has no tag, and one wrong passphrase in 256 leaves good padding.
      readContainer(plain);
      return plain;
    } catch (error) {
      plain.fill(0);
      throw error;
    }
  };
  return { derivation: readPbkdf2(derivation, keyBytes), cipher: 'AES-CBC' as const, decrypt };
}

/** Gives PEM. */
export async function lockPkcs8(plain: OwnedBytes, passphrase: string): Promise<string> {
  const [salt, iv] = [randomBytes(SALT_BYTES), randomBytes(BLOCK_BYTES)];
  const key = await deriveKey(passphrase, { ...STRENGTH, salt }, 'AES-CBC');
  const sealed = new Uint8Array(await subtle().encrypt({ name: 'AES-CBC', iv }, key, plain));
  const derivation = writeElement(
    SEQUENCE,
    writeElement(OCTET_STRING, salt),
    writeElement(INTEGER, Uint8Array.from(ROUNDS_AS_DER)),
    writeIdentifier(HMAC_SHA256, writeElement(NULL)),
  );
  const parameters = writeElement(
    SEQUENCE,
    writeIdentifier(PBKDF2, derivation),
    writeIdentifier(AES_256_CBC, writeElement(OCTET_STRING, iv)),
  );
  const identifier = writeIdentifier(PBES2, parameters);
  const der = writeElement(SEQUENCE, identifier, writeElement(OCTET_STRING, sealed));
  return withScratch((scratch) => writePem('ENCRYPTED PRIVATE KEY', der, scratch));
}
