// Reads `spki` and `pkcs8` as strictly as the draft does; lattice-kem/keys forgives more.
import { equalBytes } from '../base/bytes.js';
import { writeSpki } from '../formats/containers.js';
import {
  hasTags,
  INTEGER,
  OCTET_STRING,
  readElement,
  readFields,
  SEQUENCE,
  writeIdentifier,
} from '../formats/der.js';
import { failure } from './errors.js';

/** The context-specific tags of RFC 9935's seed, and of PKCS#8's attributes. */
const SEED = 0x80;
const ATTRIBUTES = 0xa0;

export function readSpki(oid: string, data: Uint8Array, length: number): Uint8Array {
  // DER has one encoding for each key.
  const publicKey = data.subarray(-length);
  if (equalBytes(data, writeSpki(oid, publicKey))) return publicKey;
  throw failure('DataError', `Expected the SubjectPublicKeyInfo of a key with the OID ${oid}`);
}

export function readPkcs8(
  oid: string,
  data: Uint8Array,
): { seed: Uint8Array; expanded?: Uint8Array } {
  const fields = readFields(readElement(data));
  if (fields[3]?.tag === ATTRIBUTES) fields.splice(3, 1);
  const [version, identifier, privateKey] = fields.map(({ content }) => content) as [
    Uint8Array,
    Uint8Array,
    Uint8Array,
  ];
  if (
    hasTags(fields, INTEGER, SEQUENCE, OCTET_STRING) &&
    equalBytes(version, Uint8Array.of(0)) &&
    equalBytes(identifier, readElement(writeIdentifier(oid)).content)
  ) {
    const form = readElement(privateKey);
    if (form.tag === SEED) return { seed: form.content };
    if (form.tag === OCTET_STRING) {
      throw failure(
        'NotSupportedError',
        'WebCrypto needs the seed, and this key is only in expanded form; lattice-kem/keys reads it',
      );
    }
    const both = readFields(form);
    const [seed, expanded] = both.map(({ content }) => content);
    if (seed && hasTags(both, OCTET_STRING, OCTET_STRING)) return { seed, expanded };
  }
  throw failure('DataError', `Expected the PKCS#8 of a key with the OID ${oid}`);
}
