// The public key inside an X.509 certificate (RFC 5280).
import type { Kem, PublicKey } from '../core/types.js';
import { requireStorable } from './algorithms.js';
import { readSpki } from './containers.js';
import { readFields } from './der.js';
import { findKeys, type KeyInput } from './detect.js';
import { type Found, malformed } from './found.js';
import { publicKeyAmong } from './read.js';
import { withScratch } from './scratch.js';

/** The tag of the signed part's first field, which a certificate of version 1 leaves out. */
const VERSION = 0xa0;
/** The serial number, signature algorithm, issuer, validity and subject. */
const FIELDS_BEFORE_KEY = 5;

/** Gives a certificate its key, and anything else back as it is. */
export function openCertificate(found: Found): Found {
  const [signed] = found.fields ?? [];
  if (found.kind !== 'certificate' || !signed) return found;
  const fields = readFields(signed);
  const field = fields[FIELDS_BEFORE_KEY + (fields[0]?.tag === VERSION ? 1 : 0)];
  const spki = field && readSpki(readFields(field));
  if (!spki) throw malformed('a public key in the certificate', 'another field');
  return { ...spki, kind: 'certificate', description: `a certificate with ${spki.description}` };
}

/**
 * Takes the public key out of an X.509 certificate or chain, as PEM or DER. It verifies nothing:
 * not the signature, the issuer, the name, the dates or the key usage.
 */
export function readCertificateKey(kem: Kem, input: KeyInput): PublicKey {
  requireStorable(kem, 'der');
  return withScratch((scratch) => {
    const { found } = findKeys(input, scratch, 'certificate');
    return publicKeyAmong(found.map(openCertificate), kem, 'certificate');
  });
}
