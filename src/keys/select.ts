// Picks the one key that a caller asked for out of all that a file holds.
import { equalBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { SchemeInfo } from '../core/types.js';
import type { KeyParts } from '../formats/containers.js';
import { malformed } from '../formats/malformed.js';
import { isName } from './algorithms.js';
import { type Found, type FoundKey, type Kind, UNKNOWN_WORD } from './found.js';

const MOST_THINGS_NAMED = 3;

const NOUNS: Readonly<Record<Kind, string>> = {
  public: 'public key',
  secret: 'secret key',
  encrypted: 'encrypted secret key',
  certificate: 'certificate',
};

/** Completes "got …". */
export function describe(found: readonly Found[]): string {
  const known = found.filter((thing) => thing !== UNKNOWN_WORD);
  const things = [...new Set((known[0] ? known : found).map(({ description }) => description))];
  const named = things.slice(0, MOST_THINGS_NAMED);
  if (things.length > named.length) named.push('more');
  return named.join(' and ');
}

function adviceOn(found: readonly Found[], scheme: string, wanted: Kind): string {
  const has = (kind: Kind) => found.some((thing) => thing.kind === kind);
  const own = found.find(({ key }) => isName(key?.scheme, scheme))?.kind;
  if (own === 'secret' && wanted === 'public') {
    return '; keep that one private, and share what writePublicKey gives';
  }
  if (own === 'secret' && wanted === 'encrypted') return '; read it with readSecretKey';
  if (own === 'public' && wanted === 'certificate') return '; read it with readPublicKey';
  if (has('encrypted')) return '; decrypt it with decryptSecretKey';
  if (has('certificate') && wanted === 'public') {
    return '; verify it, then take its key out with readCertificateKey';
  }
  return '';
}

/** The things of one kind. Throws if any is damaged, since it may be the one that was meant. */
export function ofKind(found: readonly Found[], wanted: Kind): Found[] {
  const things = found.filter(({ kind }) => kind === wanted);
  for (const { damage } of things) if (damage) throw damage;
  return things;
}

/** When nothing fits, damage to a key is the likely cause. */
export function keyDamage(found: readonly Found[]): KemError | undefined {
  return found.find(({ damage, kind }) => damage && kind !== 'certificate' && kind !== 'encrypted')
    ?.damage;
}

export function mismatch(found: readonly Found[], scheme: string, wanted: Kind): KemError {
  return (
    keyDamage(found) ??
    new KemError(
      found.some(({ kind }) => kind === 'encrypted') ? 'ERR_ENCRYPTED_KEY' : 'ERR_INVALID_KEY',
      `Expected ${wanted === 'encrypted' ? 'an' : 'a'} ${NOUNS[wanted]} for ${scheme}, got ${describe(found)}${adviceOn(found, scheme, wanted)}`,
    )
  );
}

/** `importSecretKey` goes by length, so a part of the wrong size could pass as another. */
export function partsOf(key: FoundKey, scheme: SchemeInfo): KeyParts {
  const { name, lengths } = scheme;
  const parts = key.read(scheme);
  const check = (what: string, part: Uint8Array | undefined, length: number) => {
    if (!part || part.length === length) return;
    throw malformed(`${length} bytes as the ${what} for ${name}`, `${part.length}`);
  };
  check('public key', parts.publicKey, lengths.publicKey);
  check('seed', parts.seed, lengths.seed);
  check('expanded key', parts.expanded, lengths.secretKey);
  return parts;
}

/** Every key of this scheme and kind. */
export function keysOf(found: readonly Found[], scheme: SchemeInfo, wanted: Kind): KeyParts[] {
  return ofKind(found, wanted).flatMap(({ key }) =>
    key && isName(key.scheme, scheme.name) ? [partsOf(key, scheme)] : [],
  );
}

/**
 * Gives the first key of this scheme and kind. Any others must be the same key, going by `identify`,
 * since nothing says which of two was meant.
 */
export function selectKey(
  found: readonly Found[],
  scheme: SchemeInfo,
  wanted: Kind,
  identify: (parts: KeyParts) => Uint8Array,
): KeyParts {
  const keys = keysOf(found, scheme, wanted);
  const [first, ...others] = keys;
  if (!first) throw mismatch(found, scheme.name, wanted);
  if (others.length === 0) return first;

  const identity = identify(first);
  if (others.every((other) => equalBytes(identify(other), identity))) {
    return keys.find(({ seed }) => seed) ?? first;
  }
  throw new KemError(
    'ERR_INVALID_KEY',
    `Expected one ${NOUNS[wanted]} for ${scheme.name}, got ${keys.length} that are not all the same; pass only the one to use`,
  );
}
