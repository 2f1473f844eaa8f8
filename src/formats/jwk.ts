// JSON Web Keys of the type AKP, as Node and WebCrypto write them.
import { describeType } from '../base/errors.js';
import { asString, fromString } from './ascii.js';
import { decodeBase64, encodeBase64 } from './base64.js';
import { malformed } from './malformed.js';
import type { Scratch } from './scratch.js';

/** A JSON Web Key. `pub` and `priv` are unpadded base64url. */
export type Jwk = {
  kty: 'AKP';
  /** The scheme's name, which for X-Wing is `MLKEM768-X25519`. */
  alg: string;
  pub: string;
  /** Only in a secret key: the seed where the scheme keeps one, or else the exported key. */
  priv?: string;
};

/** Decodes the value of `pub` or `priv`, which must be unpadded base64url. */
export function readJwkMember(name: string, value: unknown, scratch: Scratch): Uint8Array {
  const expected = `base64url in the JWK's "${name}"`;
  if (typeof value !== 'string') throw malformed(expected, describeType(value));
  const bytes = decodeBase64(fromString(value, scratch), 'base64url', scratch);
  if (bytes) return bytes;
  throw malformed(expected, 'text with characters lost, added or changed');
}

export function writeJwk(
  alg: string,
  publicKey: Uint8Array,
  secret: Uint8Array | undefined,
  scratch: Scratch,
): Jwk {
  const encode = (bytes: Uint8Array) => asString(encodeBase64(bytes, 'base64url', scratch));
  return { kty: 'AKP', alg, pub: encode(publicKey), ...(secret && { priv: encode(secret) }) };
}
