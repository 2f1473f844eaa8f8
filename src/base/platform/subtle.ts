import { KemError } from '../errors.js';

/** The platform's `crypto.subtle`. `user` starts the error, as in "The channel". */
export function requireSubtle(user: string): SubtleCrypto {
  const subtle = globalThis.crypto?.subtle;
  if (subtle) return subtle;
  throw new KemError(
    'ERR_BACKEND_UNAVAILABLE',
    `${user} needs crypto.subtle, which is missing. Browsers offer it only to pages from https: or localhost.`,
  );
}
