// Reads files that hold any number of keys, as age's files of recipients and of identities do.
import { equalBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import { type Scratch, withScratch } from '../formats/scratch.js';
import { CLASSICAL } from './age.js';
import { isName } from './algorithms.js';
import type { Found } from './found.js';
import { importSecret } from './read.js';
import { type KeyInput, scan } from './scan.js';
import { describe, keyDamage, keysOf, mismatch, partsOf } from './select.js';

/** An age file may have 1,024 recipients, and their keys take 2 MB. */
export const LARGEST_LIST = 4 << 20;

/** The public key of a listed key of this scheme, public or secret. */
export function publicHalf(
  kem: Kem,
  { key, role }: Found,
  scratch: Scratch,
): Uint8Array | undefined {
  if (!key || !isName(key.scheme, kem.name)) return undefined;
  const parts = partsOf(key, kem);
  if (role !== 'secret') return parts.publicKey;
  const secretKey = importSecret(kem, parts, scratch);
  const publicKey = kem.getPublicKey(secretKey);
  secretKey.destroy();
  return publicKey;
}

/** Gives every public key, at least one. It refuses a file from which it would leave anyone out. */
export function readRecipients(kem: Kem, input: KeyInput): PublicKey[] {
  return withScratch((scratch) => {
    const found = scan(input, scratch, kem.lengths, LARGEST_LIST);
    const keys = keysOf(found, kem, 'public').map(({ publicKey }) => publicKey as Uint8Array);
    if (keys.length === 0) throw mismatch(found, kem.name, 'public');
    const others = found.filter((thing) => {
      const half = publicHalf(kem, thing, scratch);
      return !half || (thing.kind !== 'public' && !keys.some((key) => equalBytes(key, half)));
    });
    if (others.length === 0) return keys.map((key) => kem.importPublicKey(key));
    const message = `Expected only public keys for ${kem.name}, got also ${describe(others)}`;
    throw keyDamage(others) ?? new KemError('ERR_INVALID_KEY', message);
  });
}

/**
 * Gives every secret key, and the scalar of every classical age identity: at least one of either.
 * The caller destroys the keys and wipes the scalars.
 */
export function readIdentities(
  kem: Kem,
  input: KeyInput,
): { secretKeys: SecretKey[]; classical: Uint8Array[] } {
  return withScratch((scratch) => {
    const found = scan(input, scratch, kem.lengths);
    const keys = keysOf(found, kem, 'secret');
    const scalars = found.flatMap(
      ({ key }) => (key?.scheme === CLASSICAL && key.read(kem).seed) || [],
    );
    if (keys.length + scalars.length === 0) throw mismatch(found, kem.name, 'secret');
    const secretKeys: SecretKey[] = [];
    try {
      for (const parts of keys) secretKeys.push(importSecret(kem, parts, scratch));
    } catch (error) {
      for (const key of secretKeys) key.destroy();
      throw error;
    }
    return { secretKeys, classical: scalars.map((scalar) => scalar.slice()) };
  });
}
