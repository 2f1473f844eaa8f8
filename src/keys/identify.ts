// Says what a key is, with no kernel.
import { requireBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import { requireSubtle } from '../base/platform/subtle.js';
import type { Bytes } from '../base/types.js';
import { publicStateOf } from '../core/key-objects.js';
import { innerSchemeName } from '../core/lookup.js';
import type { PublicKey, SchemeInfo } from '../core/types.js';
import { allGroups, type KemName } from '../families/catalog.js';
import { isName, type KeyFormat } from './algorithms.js';
import { openCertificate } from './certificate.js';
import { findKeys, type KeyInput } from './detect.js';
import type { Found, FoundKey, Role } from './found.js';
import { withScratch } from './scratch.js';
import { describe, partsOf } from './select.js';

export interface KeyIdentity {
  scheme: KemName;
  kind: 'public' | 'secret';
  format: KeyFormat;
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

type Choice = { kind: 'encrypted' } | { kind: Role | 'certificate'; scheme: KemName };

function choose(found: readonly Found[]): Choice {
  // From the groups, since the families would bring every WebAssembly module into a bundle.
  const known = allGroups().flatMap(({ sets }) => sets.flatMap(({ schemes }) => schemes));
  for (const kind of PRECEDENCE) {
    const things = found.filter((thing) => thing.kind === kind).map(openCertificate);
    if (things.length === 0) continue;
    if (kind === 'encrypted') return { kind };
    const names = new Set(things.flatMap(({ key }) => (key && schemeOf(key, known)) ?? []));
    const [scheme] = names;
    if (names.size === 1) return { scheme: scheme as KemName, kind };
    if (scheme) {
      throw new KemError('ERR_INVALID_KEY', `Expected keys of one scheme, got ${describe(things)}`);
    }
  }
  const got = describe(found.map(openCertificate));
  throw new KemError('ERR_INVALID_KEY', `Expected a key for a scheme of lattice-kem, got ${got}`);
}

/** As `identifyKey`, but certificates and encrypted keys are kinds of their own. */
export function identifyFile(input: KeyInput): Choice & { format: KeyFormat } {
  return withScratch((scratch) => {
    const { format, found } = findKeys(input, scratch);
    return { ...choose(found), format };
  });
}

/**
 * Names the scheme, kind and format of a key file, or of the key in a certificate. It loads no
 * kernel, so a reader may still find the key invalid.
 */
export function identifyKey(input: KeyInput): KeyIdentity {
  const file = identifyFile(input);
  if (file.kind === 'encrypted') {
    throw new KemError(
      'ERR_ENCRYPTED_KEY',
      'Expected a key that names its scheme, got an encrypted secret key, which hides it; decrypt it with decryptSecretKey',
    );
  }
  const { scheme, kind, format } = file;
  return { scheme, kind: kind === 'secret' ? kind : 'public', format };
}

/** SHA-256 of the raw public key, in lower-case hex: the same whatever file the key came in. */
export async function fingerprint(publicKey: Bytes | PublicKey): Promise<string> {
  const bytes = publicStateOf(publicKey)?.bytes ?? requireBytes(publicKey, 'publicKey');
  const copy = new Uint8Array(bytes);
  const digest = new Uint8Array(await requireSubtle('fingerprint').digest('SHA-256', copy));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
