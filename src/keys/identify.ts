// Says what a key is, with no kernel.
import { KemError } from '../base/errors.js';
import { innerSchemeName } from '../core/lookup.js';
import type { SchemeInfo } from '../core/types.js';
import { allGroups, type KemName } from '../families/catalog.js';
import { withScratch } from '../formats/scratch.js';
import { isName, type KeyFormat } from './algorithms.js';
import { openCertificate } from './certificate.js';
import type { Found, FoundKey, Role } from './found.js';
import { type KeyInput, scan } from './scan.js';
import { describe, keyDamage, ofKind, partsOf } from './select.js';

export interface KeyIdentity {
  scheme: KemName;
  kind: 'public' | 'secret';
  format: KeyFormat;
  /** Only for a JWK that has another of its scheme's names, such as `HPKE-9`. */
  alg?: string;
}

/** A file is as secret as the most secret thing in it. */
const PRECEDENCE = ['secret', 'encrypted', 'public', 'certificate'] as const;

/** The name that loads a key's scheme, if any does. Throws if the key is damaged. */
function schemeOf(key: FoundKey, known: readonly SchemeInfo[]): string | undefined {
  const inner = innerSchemeName(key.scheme);
  const scheme = known.find(({ name, reusable }) => reusable && isName(inner ?? key.scheme, name));
  if (!scheme) return undefined;
  if (inner === undefined) {
    partsOf(key, scheme);
    return scheme.name;
  }
  // No row has a generic hybrid's lengths, so those wait for the reader.
  key.read(scheme);
  return `X25519+${scheme.name}`;
}

type Choice =
  | { kind: 'encrypted'; format: KeyFormat }
  | (Omit<KeyIdentity, 'kind'> & { kind: Role | 'certificate' });

/** As `identifyKey`, but certificates and encrypted keys are kinds of their own. */
export function identifyFound(found: readonly Found[]): Choice {
  // From the groups, since the families would bring every WebAssembly module into a bundle.
  const known = allGroups().flatMap(({ sets }) => sets.flatMap(({ schemes }) => schemes));
  for (const kind of PRECEDENCE) {
    const things = ofKind(found, kind).map(openCertificate);
    if (kind === 'encrypted' && things[0]) return { kind, format: things[0].format as KeyFormat };
    const choices = things.flatMap(({ key, format }) => {
      const scheme = key && schemeOf(key, known);
      return scheme ? [{ scheme, kind, format, ...(key.alg && { alg: key.alg }) }] : [];
    });
    if (choices.some(({ scheme }) => scheme !== choices[0]?.scheme)) {
      throw new KemError('ERR_INVALID_KEY', `Expected keys of one scheme, got ${describe(things)}`);
    }
    if (choices[0]) return choices[0] as Choice;
  }
  const got = describe(found.map(openCertificate));
  throw (
    keyDamage(found) ??
    new KemError('ERR_INVALID_KEY', `Expected a key for a scheme of lattice-kem, got ${got}`)
  );
}

/**
 * Names the scheme, kind and format of a key file, or of the key in a certificate. It loads no
 * kernel, so a reader may still find the key invalid.
 * @throws {KemError} As `readSecretKey`, and `ERR_INVALID_KEY` for keys of several schemes.
 */
export function identifyKey(input: KeyInput): KeyIdentity {
  const file = withScratch((scratch) => identifyFound(scan(input, scratch)));
  if (file.kind === 'encrypted') {
    throw new KemError(
      'ERR_ENCRYPTED_KEY',
      'Expected a key that names its scheme, got an encrypted secret key, which hides it; decrypt it with decryptSecretKey',
    );
  }
  return { ...file, kind: file.kind === 'secret' ? 'secret' : 'public' };
}
