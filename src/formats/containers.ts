// The two DER containers of a KEM's keys: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958).
// What the readers give are views into their input.
import type { OwnedBytes } from '../base/types.js';
import {
  BIT_STRING,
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
} from './der.js';
import { malformed } from './malformed.js';
import type { Scratch } from './scratch.js';

// Context-specific tags: the first inside ML-KEM's private key, the others after it in PKCS#8.
const SEED = 0x80;
const ATTRIBUTES = 0xa0;
const PUBLIC_KEY = 0x81;

/** The parts of a key as a file holds them. A public key has only the first. */
export interface KeyParts {
  readonly publicKey?: Uint8Array | undefined;
  readonly seed?: Uint8Array | undefined;
  /** What `SecretKey.export()` gives. */
  readonly expanded?: Uint8Array | undefined;
}

function checkIdentifier(identifier: Element | undefined, oid: string): void {
  const [given, parameters] = readIdentifier(identifier);
  if (given !== oid) throw malformed(`a key with the OID ${oid}`, `one with ${given}`);
  if (parameters) throw malformed(`the OID ${oid} alone`, 'parameters after it');
}

function readBitString({ content }: Element): Uint8Array {
  if (content[0] === 0) return content.subarray(1);
  throw malformed('a public key of whole bytes', 'a bit string with unused bits');
}

/** Gives the raw public key, whose length the caller checks. */
export function readSpki(oid: string, spki: Element): Uint8Array {
  const fields = readFields(spki);
  if (!hasTags(fields, SEQUENCE, BIT_STRING)) throw malformed('SPKI', 'another DER structure');
  checkIdentifier(fields[0], oid);
  return readBitString(fields[1] as Element);
}

/** Attributes are passed over. Only version 1 may have a public key. */
export function readPkcs8(
  oid: string,
  pkcs8: Element,
): { version: 0 | 1; privateKey: Uint8Array; publicKey: Uint8Array | undefined } {
  const [number, identifier, privateKey, ...rest] = readFields(pkcs8);
  if (number?.tag !== INTEGER || privateKey?.tag !== OCTET_STRING) {
    throw malformed('PKCS#8', 'another DER structure');
  }
  checkIdentifier(identifier, oid);
  const version = number.content.length === 1 ? number.content[0] : undefined;
  if (version !== 0 && version !== 1) throw malformed('PKCS#8 version 0 or 1', 'another');
  if (rest[0]?.tag === ATTRIBUTES) rest.shift();
  const bits = version === 1 && rest[0]?.tag === PUBLIC_KEY ? rest.shift() : undefined;
  if (rest.length > 0) throw malformed('the end of the PKCS#8 key', 'a further field');
  return { version, privateKey: privateKey.content, publicKey: bits && readBitString(bits) };
}

/** Reads ML-KEM's `privateKey`, which RFC 9935 makes a choice of seed, expanded key or both. */
export function readSecretChoice(privateKey: Uint8Array): KeyParts {
  const tag = privateKey[0];
  if (tag === SEED) return { seed: readElement(privateKey).content };
  if (tag === OCTET_STRING) return { expanded: readElement(privateKey).content };
  const both = tag === SEQUENCE ? readFields(readElement(privateKey)) : [];
  if (hasTags(both, OCTET_STRING, OCTET_STRING)) {
    return { seed: both[0]?.content, expanded: both[1]?.content };
  }
  throw malformed(
    'an ML-KEM secret key as a seed, an expanded key or both',
    'another layout, perhaps from an early draft',
  );
}

export function writeSpki(oid: string, publicKey: Uint8Array): OwnedBytes {
  const bits = writeElement(BIT_STRING, Uint8Array.of(0), publicKey);
  return writeElement(SEQUENCE, writeIdentifier(oid), bits);
}

/**
 * Writes whichever of the seed and the expanded key it is given: bare if `secret` is `'seed'`, and
 * otherwise as in RFC 9935. The caller owns the result.
 */
export function writePkcs8(
  { oid, secret }: { readonly oid: string; readonly secret: string },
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
