// Tells what a DER file holds, and reads the layouts of secret keys that predate the standard.
import type { Lengths, SchemeInfo } from '../core/types.js';
import { usesOf } from '../families/uses.js';
import { type KeyParts, readPkcs8, readSecretChoice, readSpki } from '../formats/containers.js';
import {
  BIT_STRING,
  type Element,
  hasTags,
  INTEGER,
  OBJECT_IDENTIFIER,
  OCTET_STRING,
  readElement,
  readFields,
  readIdentifier,
  SEQUENCE,
} from '../formats/der.js';
import { malformed } from '../formats/malformed.js';
import { nameForeignOid, schemeWhere } from './algorithms.js';
import {
  CERTIFICATE,
  CERTIFICATE_REQUEST,
  ENCRYPTED_KEY,
  type Found,
  foreignKey,
  foundKey,
  type Role,
} from './found.js';

/** Tells DER, even if damaged further on, from text that happens to start with "0". */
export function startsLikeDer(bytes: Uint8Array): boolean {
  const [tag, length = 0, inner] = bytes;
  if (tag !== SEQUENCE) return false;
  if (length >= 0x80) return length <= 0x84;
  return inner === INTEGER || (inner === SEQUENCE && bytes[4] === OBJECT_IDENTIFIER);
}

/** Reads RFC 9935's three forms, and the four layouts before it, which their lengths tell apart. */
function readSecretForms(privateKey: Uint8Array, lengths: Lengths): KeyParts {
  if (privateKey.length === lengths.seed) return { seed: privateKey };
  if (privateKey.length === lengths.secretKey) return { expanded: privateKey };
  const parts = readSecretChoice(privateKey);
  const octets = parts.seed ? undefined : parts.expanded;
  if (octets?.length === lengths.seed) return { seed: octets };
  const end = lengths.secretKey;
  if (octets?.length !== end + lengths.publicKey) return parts;
  return { expanded: octets.subarray(0, end), publicKey: octets.subarray(end) };
}

function readPrivateKey(privateKey: Uint8Array, { name, lengths }: SchemeInfo): KeyParts {
  const layout = usesOf(name).der?.secret;
  if (layout === 'seed') return { seed: privateKey };
  if (layout === 'choice') return readSecretForms(privateKey, lengths);
  if (privateKey[0] === OCTET_STRING) return { expanded: readElement(privateKey).content };
  throw malformed(`the secret key for ${name} in an octet string`, 'another layout');
}

/** Lists SPKI or PKCS#8, going by `role`. */
export function keyIn(container: Element, role: Role): Found {
  const [oid] = readIdentifier(readFields(container)[role === 'public' ? 0 : 1]);
  const scheme = schemeWhere(({ der }) => der?.oid === oid);
  if (!scheme) return foreignKey(role, nameForeignOid(oid));
  const read = (info: SchemeInfo): KeyParts => {
    if (role === 'public') return { publicKey: readSpki(oid, container) };
    const { privateKey, publicKey } = readPkcs8(oid, container);
    const parts = readPrivateKey(privateKey, info);
    if (publicKey && parts.publicKey) throw malformed('one public key in a PKCS#8 key', 'two');
    return { publicKey, ...parts };
  };
  return foundKey(role, { scheme, read });
}

/** Lists SPKI or PKCS#8, and names the other structures that are mistaken for them. */
export function readContainer(bytes: Uint8Array): Found {
  const container = readElement(bytes);
  const fields = readFields(container);
  const opensWith = (...tags: number[]) => hasTags(fields.slice(0, tags.length), ...tags);
  if (hasTags(fields, SEQUENCE, BIT_STRING)) return keyIn(container, 'public');
  if (opensWith(INTEGER, SEQUENCE, OCTET_STRING)) return keyIn(container, 'secret');
  if (hasTags(fields, SEQUENCE, OCTET_STRING)) return { ...ENCRYPTED_KEY, bytes };
  if (hasTags(fields, SEQUENCE, SEQUENCE, BIT_STRING)) {
    // The signed part has at least six fields in a certificate, and four in a request.
    const isRequest = readFields(fields[0] as Element).length < 6;
    return isRequest ? CERTIFICATE_REQUEST : { ...CERTIFICATE, bytes };
  }
  if (hasTags(fields, INTEGER, INTEGER)) return foreignKey('public', 'RSA');
  if (opensWith(...Array(9).fill(INTEGER))) return foreignKey('secret', 'RSA');
  if (opensWith(INTEGER, OCTET_STRING)) return foreignKey('secret', 'EC');
  if (opensWith(INTEGER, SEQUENCE) && fields[0]?.content[0] === 3) {
    return { description: 'a PKCS#12 archive' };
  }
  throw malformed('an SPKI or PKCS#8 key', 'another DER structure');
}
