import { requireKem } from '../arguments.js';
import { KemError } from '../errors.js';
import type { Kem } from '../types.js';

/** How key files name one scheme. */
export interface KeyAlgorithm {
  readonly name: string;
  readonly oid: string;
  readonly jwkName: string;
  /** Is there an expanded form beside the seed? If so, PKCS#8 tags which of them it holds. */
  readonly expandable: boolean;
}

/** From draft-ietf-lamps-kyber-certificates and draft-connolly-cfrg-xwing-kem-10. */
export const keyAlgorithms: readonly KeyAlgorithm[] = [
  { name: 'ML-KEM-512', oid: '2.16.840.1.101.3.4.4.1', jwkName: 'ML-KEM-512', expandable: true },
  { name: 'ML-KEM-768', oid: '2.16.840.1.101.3.4.4.2', jwkName: 'ML-KEM-768', expandable: true },
  { name: 'ML-KEM-1024', oid: '2.16.840.1.101.3.4.4.3', jwkName: 'ML-KEM-1024', expandable: true },
  { name: 'X-Wing', oid: '1.3.6.1.4.1.62253.25722', jwkName: 'MLKEM768-X25519', expandable: false },
];

export function algorithmOf(kem: Kem): KeyAlgorithm {
  requireKem(kem);
  const algorithm = keyAlgorithms.find(({ name }) => name === kem.name);
  if (algorithm) return algorithm;
  throw new KemError(
    'ERR_UNSUPPORTED_SCHEME',
    `Expected ML-KEM or X-Wing, got ${kem.name}, which has no standard key encoding. Store the bytes from export(), and read them with importPublicKey or importSecretKey.`,
  );
}

/** Algorithms that we can only name. */
const foreignOids: readonly (readonly [RegExp, string])[] = [
  [/^1\.2\.840\.113549\.1\.1\.\d+$/, 'RSA'],
  [/^1\.2\.840\.10045\.2\.1$/, 'EC'],
  [/^1\.2\.840\.10040\.4\.1$/, 'DSA'],
  [/^1\.2\.840\.(113549\.1\.3\.1|10046\.2\.1)$/, 'Diffie-Hellman'],
  [/^1\.3\.101\.110$/, 'X25519'],
  [/^1\.3\.101\.111$/, 'X448'],
  [/^1\.3\.101\.112$/, 'Ed25519'],
  [/^1\.3\.101\.113$/, 'Ed448'],
  [/^2\.16\.840\.1\.101\.3\.4\.3\.17$/, 'ML-DSA-44'],
  [/^2\.16\.840\.1\.101\.3\.4\.3\.18$/, 'ML-DSA-65'],
  [/^2\.16\.840\.1\.101\.3\.4\.3\.19$/, 'ML-DSA-87'],
  [/^2\.16\.840\.1\.101\.3\.4\.3\.(2\d|3[01])$/, 'SLH-DSA'],
  [/^1\.3\.6\.1\.4\.1\.(2\.267\.8|22554\.5\.6)\./, 'Kyber or a draft of ML-KEM'],
];

export function nameForeignOid(oid: string): string {
  return foreignOids.find(([pattern]) => pattern.test(oid))?.[1] ?? `the algorithm with OID ${oid}`;
}
