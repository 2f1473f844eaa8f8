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

export const BLOCK_BYTES = 16;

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

/** A file names its own cost, so without a limit it could hold a thread for hours. */
const MOST_ROUNDS = 10_000_000;

export interface Protection {
  readonly hash: string;
  readonly rounds: number;
  readonly salt: OwnedBytes;
  readonly keyBytes: number;
  readonly iv: OwnedBytes;
}

export interface Encrypted extends Protection {
  readonly sealed: OwnedBytes;
}

/** What we write. 600,000 is 0x0927c0. */
export const STRENGTH = { hash: 'SHA-256', rounds: 600_000, keyBytes: 32 };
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

function readPbkdf2(identifier: Element | undefined, keyBytes: number) {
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
  const rounds = readPositive(count);
  if (rounds <= MOST_ROUNDS) return { hash, rounds, salt: salt.content.slice() };
  throw new KemError(
    'ERR_PARAMETERS_TOO_LARGE',
    `Expected a key encrypted with at most 10 million rounds of PBKDF2, got ${rounds.toPrecision(3)}`,
  );
}

/** Copies what it returns. */
export function readEncrypted(der: Uint8Array): Encrypted {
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
  const stretching = readPbkdf2(derivation, keyBytes);
  return { ...stretching, keyBytes, iv: iv.content.slice(), sealed: ciphertext.slice() };
}

/** For a key that was encrypted at `STRENGTH`. */
export function writeEncrypted({ salt, iv, sealed }: Encrypted): Uint8Array {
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
  return writeElement(SEQUENCE, identifier, writeElement(OCTET_STRING, sealed));
}
