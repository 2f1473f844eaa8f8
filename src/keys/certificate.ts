// The public key inside an X.509 certificate (RFC 5280).
import type { Kem, PublicKey } from '../core/types.js';
import { type Element, readElement, readFields } from '../formats/der.js';
import { malformed } from '../formats/malformed.js';
import { withScratch } from '../formats/scratch.js';
import { requireStorable } from './algorithms.js';
import { keyIn } from './containers.js';
import type { Found } from './found.js';
import { publicKeyAmong } from './read.js';
import { type KeyInput, scan } from './scan.js';

/** The tag of the signed part's first field, which a certificate of version 1 leaves out. */
const VERSION = 0xa0;
/** The serial number, signature algorithm, issuer, validity and subject. */
const FIELDS_BEFORE_KEY = 5;

/** Gives a certificate its key, and anything else back as it is. */
export function openCertificate(found: Found): Found {
  if (found.kind !== 'certificate' || !found.bytes) return found;
  const fields = readFields(readFields(readElement(found.bytes))[0] as Element);
  const spki = fields[FIELDS_BEFORE_KEY + (fields[0]?.tag === VERSION ? 1 : 0)];
  if (!spki) throw malformed('a public key in the certificate', 'too few fields');
  const { key, description } = keyIn(spki, 'public');
  return { ...found, key, description: `a certificate with ${description}` };
}

/**
 * Takes the public key out of an X.509 certificate or chain, as PEM or DER. It verifies nothing:
 * not the signature, the issuer, the name, the dates or the key usage.
 * @throws {KemError} As `readPublicKey`.
 */
export function readCertificateKey(kem: Kem, input: KeyInput): PublicKey {
  requireStorable(kem, 'der');
  return withScratch((scratch) =>
    publicKeyAmong(scan(input, scratch).map(openCertificate), kem, 'certificate'),
  );
}
