// The two DER containers: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958).
import type { OwnedBytes } from '../types.js';
import { type KeyAlgorithm, keyAlgorithms, nameForeignOid } from './algorithms.js';
import {
  BIT_STRING,
  type Element,
  hasTags,
  INTEGER,
  OBJECT_IDENTIFIER,
  OCTET_STRING,
  readElement,
  readFields,
  readOid,
  SEQUENCE,
  writeElement,
  writeOid,
} from './der.js';
import {
  CERTIFICATE,
  CERTIFICATE_REQUEST,
  ENCRYPTED_KEY,
  type Found,
  foreignKey,
  foundKey,
  type KeyParts,
  malformed,
  type Role,
} from './found.js';
import type { Scratch } from './scratch.js';

// Context-specific tags: the first inside ML-KEM's private key, the others after it in PKCS#8.
const SEED = 0x80;
const ATTRIBUTES = 0xa0;
const PUBLIC_KEY = 0x81;

/** Tells DER, even if damaged further on, from text that happens to start with "0". */
export function startsLikeDer(bytes: Uint8Array): boolean {
  const [tag, length = 0, inner] = bytes;
  if (tag !== SEQUENCE) return false;
  if (length >= 0x80) return length <= 0x84;
  return inner === INTEGER || (inner === SEQUENCE && bytes[4] === OBJECT_IDENTIFIER);
}

function readKey(
  role: Role,
  identifier: Element,
  readParts: (algorithm: KeyAlgorithm) => KeyParts,
): Found {
  const [first, parameters] = readFields(identifier);
  const oid = readOid(first);
  const algorithm = keyAlgorithms.find((candidate) => candidate.oid === oid);
  if (!algorithm) return foreignKey(role, nameForeignOid(oid));
  if (parameters) throw malformed(`the OID of ${algorithm.name} alone`, 'parameters after it');
  return foundKey(role, algorithm, readParts(algorithm));
}

function readBitString({ content }: Element): Uint8Array {
  if (content[0] === 0) return content.subarray(1);
  throw malformed('a public key of whole bytes', 'a bit string with unused bits');
}

function readSecretForms(privateKey: Uint8Array): KeyParts {
  const tag = privateKey[0];
  if (tag === SEED) return { seed: readElement(privateKey).content };
  if (tag === OCTET_STRING) return { expanded: readElement(privateKey).content };
  const both = tag === SEQUENCE ? readFields(readElement(privateKey)) : [];
  if (hasTags(both, OCTET_STRING, OCTET_STRING)) {
    return { seed: both[0]?.content, expanded: both[1]?.content };
  }
  throw malformed(
    'an ML-KEM secret key tagged as a seed, an expanded key or both',
    'another layout, perhaps from an early draft',
  );
}

function readPkcs8(fields: readonly Element[]): Found {
  const [version, identifier, privateKey, ...rest] = fields as [
    Element,
    Element,
    Element,
    ...Element[],
  ];
  return readKey('secret', identifier, ({ expandable }) => {
    const number = version.content.length === 1 ? version.content[0] : undefined;
    if (number !== 0 && number !== 1) throw malformed('PKCS#8 version 0 or 1', 'another');
    if (rest[0]?.tag === ATTRIBUTES) rest.shift();
    const publicKey = number === 1 && rest[0]?.tag === PUBLIC_KEY ? rest.shift() : undefined;
    if (rest.length > 0) throw malformed('the end of the PKCS#8 key', 'a further field');
    return {
      ...(expandable ? readSecretForms(privateKey.content) : { seed: privateKey.content }),
      publicKey: publicKey && readBitString(publicKey),
    };
  });
}

/** Reads SPKI or PKCS#8, and names the other structures that are mistaken for them. */
export function readContainer(der: Uint8Array): Found {
  const fields = readFields(readElement(der));
  const opensWith = (...tags: number[]) => hasTags(fields.slice(0, tags.length), ...tags);
  if (hasTags(fields, SEQUENCE, BIT_STRING)) {
    const [identifier, bits] = fields as [Element, Element];
    return readKey('public', identifier, () => ({ publicKey: readBitString(bits) }));
  }
  if (opensWith(INTEGER, SEQUENCE, OCTET_STRING)) return readPkcs8(fields);
  if (hasTags(fields, SEQUENCE, OCTET_STRING)) return ENCRYPTED_KEY;
  if (hasTags(fields, SEQUENCE, SEQUENCE, BIT_STRING)) {
    // The signed part has at least six fields in a certificate, and four in a request.
    return readFields(fields[0] as Element).length < 6 ? CERTIFICATE_REQUEST : CERTIFICATE;
  }
  if (hasTags(fields, INTEGER, INTEGER)) return foreignKey('public', 'RSA');
  if (opensWith(...Array(9).fill(INTEGER))) return foreignKey('secret', 'RSA');
  if (opensWith(INTEGER, OCTET_STRING)) return foreignKey('secret', 'EC');
  if (opensWith(INTEGER, SEQUENCE) && fields[0]?.content[0] === 3) {
    return { description: 'a PKCS#12 archive' };
  }
  throw malformed('an SPKI or PKCS#8 key', 'another DER structure');
}

function writeIdentifier({ oid }: KeyAlgorithm): Uint8Array {
  return writeElement(SEQUENCE, writeOid(oid));
}

export function writeSpki(algorithm: KeyAlgorithm, publicKey: Uint8Array): OwnedBytes {
  const bits = writeElement(BIT_STRING, Uint8Array.of(0), publicKey);
  return writeElement(SEQUENCE, writeIdentifier(algorithm), bits);
}

/** Writes whichever of the seed and the expanded key it is given. The caller owns the result. */
export function writePkcs8(
  algorithm: KeyAlgorithm,
  { seed, expanded }: KeyParts,
  scratch: Scratch,
): OwnedBytes {
  const wrap = (tag: number, ...content: Uint8Array[]) =>
    scratch.adopt(writeElement(tag, ...content));
  let privateKey = (seed ?? expanded) as Uint8Array;
  if (seed && expanded) {
    privateKey = wrap(SEQUENCE, wrap(OCTET_STRING, seed), wrap(OCTET_STRING, expanded));
  } else if (algorithm.expandable) {
    privateKey = wrap(seed ? SEED : OCTET_STRING, privateKey);
  }
  const version = writeElement(INTEGER, Uint8Array.of(0));
  const identifier = writeIdentifier(algorithm);
  return writeElement(SEQUENCE, version, identifier, wrap(OCTET_STRING, privateKey));
}
