// JSON Web Keys of the type AKP, as Node and WebCrypto write them.
import { describeType } from '../errors.js';
import { type KeyAlgorithm, keyAlgorithms } from './algorithms.js';
import { decodeBase64, encodeBase64 } from './base64.js';
import { type Found, foreignKey, foundKey, malformed, type Role } from './found.js';
import type { Scratch } from './scratch.js';
import { asString, squeeze, toAscii } from './text.js';

/** A JSON Web Key. `pub` and `priv` are unpadded base64url. */
export type Jwk = {
  kty: 'AKP';
  /** `ML-KEM-512`, `ML-KEM-768`, `ML-KEM-1024`, or `MLKEM768-X25519` for X-Wing. */
  alg: string;
  pub: string;
  /** The seed. Only a secret key has it. */
  priv?: string;
};

type Members = Readonly<Record<string, unknown>>;

/** Reaches the keys of a JWK Set, `{ keys: [jwk] }`, and of a pair, `{ privateKey: jwk }`. */
const DEEPEST_NESTING = 2;

/** A member reaches a message only if it reads like an algorithm's name and not like a key. */
const ALGORITHM_NAME =
  /^(RSA|EC|OKP|(Ed|X)(25519|448)|(ML-?KEM|ML-DSA|SLH-DSA|Kyber|HPKE|X25519)[\w+-]{1,20})$/i;

/** Left behind when the last member is deleted by hand, as `priv` is to make a public key. */
const TRAILING_COMMA = /,(?=\s*[}\]])/g;

export function isPlainData(value: unknown): value is Members {
  return Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';
}

function collect(value: unknown, depth: number): Members[] {
  if (!isPlainData(value)) return [];
  if ('kty' in value) return [value];
  return depth === 0 ? [] : Object.values(value).flatMap((inner) => collect(inner, depth - 1));
}

function roleOf(jwk: Members): Role {
  return jwk.priv === undefined && jwk.d === undefined ? 'public' : 'secret';
}

/** Names match as in `loadKem`, without regard to case. */
function isName(value: unknown, name: string): boolean {
  return typeof value === 'string' && value.trim().toUpperCase() === name.toUpperCase();
}

function algorithmIn({ kty, alg }: Members): KeyAlgorithm | undefined {
  if (!isName(kty, 'AKP')) return undefined;
  return keyAlgorithms.find(({ name, jwkName }) => isName(alg, jwkName) || isName(alg, name));
}

function nameForeignJwk(jwk: Members): Found {
  const { kty, alg, crv } = jwk;
  if (kty === 'oct') return { description: 'a symmetric key' };
  const isAkp = isName(kty, 'AKP');
  if (isAkp && alg === undefined) return { description: 'a JWK without "alg"' };
  const name = isAkp ? alg : kty === 'OKP' ? crv : kty;
  if (typeof name === 'string' && ALGORITHM_NAME.test(name)) return foreignKey(roleOf(jwk), name);
  return { description: isAkp ? 'a JWK with an unknown "alg"' : 'a JWK whose "kty" is not "AKP"' };
}

function readMember(jwk: Members, member: 'pub' | 'priv', scratch: Scratch): Uint8Array {
  const value = jwk[member];
  const expected = `base64url in the JWK's "${member}"`;
  if (typeof value !== 'string') throw malformed(expected, describeType(value));
  const bytes = decodeBase64(squeeze(toAscii(value, scratch), scratch), scratch);
  if (bytes) return bytes;
  throw malformed(expected, 'text with characters lost, added or changed');
}

/** Reads a JWK or a collection of them. Only keys in the `wanted` role are decoded. */
export function readJwks(value: unknown, wanted: Role, scratch: Scratch): Found[] {
  const jwks = collect(value, DEEPEST_NESTING);
  if (jwks.length === 0) throw malformed('a JWK or a JWK Set', 'data with no "kty" member');
  return jwks.map((jwk) => {
    const algorithm = algorithmIn(jwk);
    if (!algorithm) return nameForeignJwk(jwk);
    const role = roleOf(jwk);
    if (role !== wanted) return foundKey(role, algorithm, {});
    return foundKey(role, algorithm, {
      publicKey: readMember(jwk, 'pub', scratch),
      seed: role === 'secret' ? readMember(jwk, 'priv', scratch) : undefined,
    });
  });
}

/** Parses the JSON in a text, with or without other text around it. Gives `undefined` if none. */
export function parseJsonWithin(text: Uint8Array): unknown {
  const whole = asString(text);
  for (const json of [whole.slice(whole.indexOf('{'), whole.lastIndexOf('}') + 1), whole]) {
    try {
      const value: unknown = JSON.parse(json.replace(TRAILING_COMMA, ''));
      if (isPlainData(value)) return value;
    } catch {
      // The parser's error is dropped, since its message quotes the input.
    }
  }
  return undefined;
}

export function writeJwk(
  { jwkName }: KeyAlgorithm,
  publicKey: Uint8Array,
  seed: Uint8Array | undefined,
  scratch: Scratch,
): Jwk {
  const encode = (bytes: Uint8Array) => asString(encodeBase64(bytes, 'base64url', scratch));
  return { kty: 'AKP', alg: jwkName, pub: encode(publicKey), ...(seed && { priv: encode(seed) }) };
}
