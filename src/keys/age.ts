// The keys of age (C2SP's age, version 1).
import { decodeBech32, encodeBech32 } from '../formats/bech32.js';
import { malformed } from '../formats/malformed.js';
import type { Scratch } from '../formats/scratch.js';
import { schemeWhere } from './algorithms.js';
import { type Found, foundKey, type Role } from './found.js';
import { search, startsWith } from './text.js';

/** The scheme of an `AGE-SECRET-KEY-1` identity, which can only decrypt age files. */
export const CLASSICAL = 'age that is not post-quantum';

/** Identities come first, so that a recipient that is cut short does not run on into one. */
const FORMS = {
  secret: { name: 'identity', prefix: 'AGE-SECRET-KEY-PQ-1', length: 77 },
  classical: { name: 'identity', prefix: 'AGE-SECRET-KEY-1', length: 74 },
  public: { name: 'recipient', prefix: 'age1pq1', length: 1959 },
};

export function writeAge(role: Role, bytes: Uint8Array, scratch: Scratch): string {
  return encodeBech32(FORMS[role].prefix, bytes, scratch);
}

export function startsLikeAgeFile(bytes: Uint8Array): boolean {
  return startsWith(bytes, 'age-encryption.org/') || startsWith(bytes, '-----BEGIN AGE ENCRYPTED');
}

/** Finds keys by their prefix and fixed length, so that wrapping and other text do no harm. */
export function findAge(codes: Uint8Array, scratch: Scratch): Found[] {
  return Object.entries(FORMS).flatMap(([form, { name, prefix, length }]) => {
    const scheme = form === 'classical' ? CLASSICAL : (schemeWhere(({ age }) => age) as string);
    const found: Found[] = [];
    for (let at = search(codes, prefix); at >= 0; at = search(codes, prefix, at)) {
      const rest = scratch.adopt(codes.slice(at + prefix.length, at + length));
      codes.fill(0, at, at + length);
      const read = () => {
        const isWhole = prefix.length + rest.length === length;
        const bytes = isWhole && decodeBech32(prefix, rest, scratch);
        if (bytes) return form === 'public' ? { publicKey: bytes } : { seed: bytes };
        const got = isWhole ? 'with characters lost, added or changed' : 'that is cut short';
        throw malformed(`an age ${name} of ${length} characters`, `one ${got}`);
      };
      found.push(foundKey(form === 'public' ? form : 'secret', { scheme, read }));
    }
    return found;
  });
}
