// How key files name each scheme, going by the rows.

import { KemError, quote } from '../base/errors.js';
import { requireKem } from '../core/kem.js';
import type { Kem, SchemeInfo } from '../core/types.js';
import { allUses } from '../families/catalog.js';
import type { Uses } from '../families/definition.js';
import { usesOf } from '../families/uses.js';

export const KEY_FORMATS = ['pem', 'der', 'jwk', 'age'] as const;
export type KeyFormat = (typeof KEY_FORMATS)[number];

export type DerEncoding = NonNullable<Uses['der']>;

/** The formats of a scheme's keys, the usual one first. A single-use key has none. */
export function formatsOf({ name, reusable }: SchemeInfo): KeyFormat[] {
  const { der, age } = usesOf(name);
  const has = { pem: der, der, jwk: reusable, age };
  return KEY_FORMATS.filter((format) => has[format]);
}

/** Takes the first argument of a call: a `Kem` with key files, and in `format` if that is given. */
export function requireStorable(value: unknown, format?: KeyFormat): Kem {
  const kem = requireKem(value);
  const formats = formatsOf(kem);
  if (formats.length === 0) {
    throw new KemError(
      'ERR_UNSUPPORTED_SCHEME',
      `Expected a scheme with reusable keys, got ${kem.name}, which has no key files. Store the bytes from export(), and read them with importPublicKey or importSecretKey.`,
    );
  }
  if (!format || formats.includes(format)) return kem;
  throw new KemError(
    'ERR_UNSUPPORTED_SCHEME',
    `Expected a scheme that has the format "${format}", got ${kem.name}, whose keys are written as ${formats.map(quote).join(' or ')}`,
  );
}

/** Whether a key is stored as its seed, where the format leaves no choice. */
export function storesSeed({ name, lengths }: SchemeInfo): boolean {
  return lengths.seed === lengths.secretKey || usesOf(name).der?.secret === 'choice';
}

let rows: ReturnType<typeof allUses> | undefined;

/** The name of the scheme whose row passes `test`. */
export function schemeWhere(test: (uses: Uses) => unknown): string | undefined {
  rows ??= allUses();
  return rows.find(([, uses]) => test(uses))?.[0];
}

/** Names match as in `loadKem`, without regard to case. */
export function isName(value: unknown, name: string): boolean {
  return typeof value === 'string' && value.trim().toUpperCase() === name.toUpperCase();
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
