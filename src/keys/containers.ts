// The two DER containers: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958).

import type { OwnedBytes } from '../base/types.js';
import type { Lengths, SchemeInfo } from '../core/types.js';
import { usesOf } from '../families/uses.js';
import { type DerEncoding, nameForeignOid, schemeWhere } from './algorithms.js';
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
  type FoundKey,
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

function readKey(role: Role, identifier: Element, readParts: FoundKey['read']): Found {
  const [first, parameters] = readFields(identifier);
  const oid = readOid(first);
  const scheme = schemeWhere(({ der }) => der?.oid === oid);
  if (!scheme) return foreignKey(role, nameForeignOid(oid));
  if (parameters) throw malformed(`the OID of ${scheme} alone`, 'parameters after it');
  return foundKey(role, scheme, readParts);
}

function readBitString({ content }: Element): Uint8Array {
  if (content[0] === 0) return content.subarray(1);
  throw malformed('a public key of whole bytes', 'a bit string with unused bits');
}

/** Reads RFC 9935's three forms, and the four layouts before it, which their lengths tell apart. */
function readSecretForms(privateKey: Uint8Array, lengths: Lengths): KeyParts {
  if (privateKey.length === lengths.seed) return { seed: privateKey };
  if (privateKey.length === lengths.secretKey) return { expanded: privateKey };
  const tag = privateKey[0];
  if (tag === SEED) return { seed: readElement(privateKey).content };
  if (tag === OCTET_STRING) {
    const { content } = readElement(privateKey);
    const end = lengths.secretKey;
    if (content.length === lengths.seed) return { seed: content };
    if (content.length !== end + lengths.publicKey) return { expanded: content };
    return { expanded: content.subarray(0, end), publicKey: content.subarray(end) };
  }
  const both = tag === SEQUENCE ? readFields(readElement(privateKey)) : [];
  if (hasTags(both, OCTET_STRING, OCTET_STRING)) {
    return { seed: both[0]?.content, expanded: both[1]?.content };
  }
  throw malformed(
    'an ML-KEM secret key as a seed, an expanded key or both',
    'another layout, perhaps from an early draft',
  );
}

function readPrivateKey(privateKey: Uint8Array, { name, lengths }: SchemeInfo): KeyParts {
  const layout = usesOf(name).der?.secret;
  if (layout === 'seed') return { seed: privateKey };
  if (layout === 'choice') return readSecretForms(privateKey, lengths);
  if (privateKey[0] === OCTET_STRING) return { expanded: readElement(privateKey).content };
  throw malformed(`the secret key for ${name} in an octet string`, 'another layout');
}

function readPkcs8(fields: readonly Element[]): Found {
  const [version, identifier, privateKey, ...rest] = fields as [
    Element,
    Element,
    Element,
    ...Element[],
  ];
  return readKey('secret', identifier, (scheme) => {
    const number = version.content.length === 1 ? version.content[0] : undefined;
    if (number !== 0 && number !== 1) throw malformed('PKCS#8 version 0 or 1', 'another');
    if (rest[0]?.tag === ATTRIBUTES) rest.shift();
    const publicKey = number === 1 && rest[0]?.tag === PUBLIC_KEY ? rest.shift() : undefined;
    if (rest.length > 0) throw malformed('the end of the PKCS#8 key', 'a further field');
    const parts = readPrivateKey(privateKey.content, scheme);
    if (!publicKey) return parts;
    if (parts.publicKey) throw malformed('one public key in a PKCS#8 key', 'two');
    return { ...parts, publicKey: readBitString(publicKey) };
  });
}

export function readSpki(fields: readonly Element[]): Found | undefined {
  if (!hasTags(fields, SEQUENCE, BIT_STRING)) return undefined;
  const [identifier, bits] = fields as [Element, Element];
  return readKey('public', identifier, () => ({ publicKey: readBitString(bits) }));
}

/** Reads SPKI or PKCS#8, and names the other structures that are mistaken for them. */
export function readContainer(der: Uint8Array): Found {
  const fields = readFields(readElement(der));
  const opensWith = (...tags: number[]) => hasTags(fields.slice(0, tags.length), ...tags);
  const publicKey = readSpki(fields);
  if (publicKey) return publicKey;
  if (opensWith(INTEGER, SEQUENCE, OCTET_STRING)) return readPkcs8(fields);
  if (hasTags(fields, SEQUENCE, OCTET_STRING)) return { ...ENCRYPTED_KEY, fields };
  if (hasTags(fields, SEQUENCE, SEQUENCE, BIT_STRING)) {
    // The signed part has at least six fields in a certificate, and four in a request.
    const isRequest = readFields(fields[0] as Element).length < 6;
    return isRequest ? CERTIFICATE_REQUEST : { ...CERTIFICATE, fields };
  }
  if (hasTags(fields, INTEGER, INTEGER)) return foreignKey('public', 'RSA');
  if (opensWith(...Array(9).fill(INTEGER))) return foreignKey('secret', 'RSA');
  if (opensWith(INTEGER, OCTET_STRING)) return foreignKey('secret', 'EC');
  if (opensWith(INTEGER, SEQUENCE) && fields[0]?.content[0] === 3) {
    return { description: 'a PKCS#12 archive' };
  }
  throw malformed('an SPKI or PKCS#8 key', 'another DER structure');
}

/** An AlgorithmIdentifier. */
export function writeIdentifier(oid: string, ...parameters: Uint8Array[]): Uint8Array {
  return writeElement(SEQUENCE, writeOid(oid), ...parameters);
}

export function writeSpki(oid: string, publicKey: Uint8Array): OwnedBytes {
  const bits = writeElement(BIT_STRING, Uint8Array.of(0), publicKey);
  return writeElement(SEQUENCE, writeIdentifier(oid), bits);
}

/** Writes whichever of the seed and the expanded key it is given. The caller owns the result. */
export function writePkcs8(
  { oid, secret }: DerEncoding,
  { seed, expanded }: KeyParts,
  scratch: Scratch,
): OwnedBytes {
  const wrap = (tag: number, ...content: Uint8Array[]) =>
    scratch.adopt(writeElement(tag, ...content));
  let privateKey = (seed ?? expanded) as Uint8Array;
  if (seed && expanded) {
    privateKey = wrap(SEQUENCE, wrap(OCTET_STRING, seed), wrap(OCTET_STRING, expanded));
  } else if (secret !== 'seed') {
    privateKey = wrap(seed ? SEED : OCTET_STRING, privateKey);
  }
  const version = writeElement(INTEGER, Uint8Array.of(0));
  return writeElement(SEQUENCE, version, writeIdentifier(oid), wrap(OCTET_STRING, privateKey));
}
