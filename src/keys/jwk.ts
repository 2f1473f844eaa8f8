// JSON Web Keys of the type AKP, as Node and WebCrypto write them.
import { describeType } from '../base/errors.js';
import { usesOf } from '../families/uses.js';
import { isName, schemeWhere, storesSeed } from './algorithms.js';
import { decodeBase64, encodeBase64 } from './base64.js';
import { type Found, foreignKey, foundKey, malformed, type Role } from './found.js';
import type { Scratch } from './scratch.js';
import { asString, squeeze, toAscii } from './text.js';

/** A JSON Web Key. `pub` and `priv` are unpadded base64url. */
export type Jwk = {
  kty: 'AKP';
  /** The scheme's name, which for X-Wing is `MLKEM768-X25519`. */
  alg: string;
  pub: string;
  /** Only in a secret key: the seed where the scheme keeps one, or else the exported key. */
  priv?: string;
};

type Members = Readonly<Record<string, unknown>>;

/** Reaches the keys of a JWK Set, `{ keys: [jwk] }`, and of a pair, `{ privateKey: jwk }`. */
const DEEPEST_NESTING = 2;

/** A member reaches a message only if it is a plain word, shorter than a key's 43 characters. */
const ALGORITHM_NAME = /^[\w+-]{1,36}$/;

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

function readMember(name: string, value: unknown, scratch: Scratch): Uint8Array {
  const expected = `base64url in the JWK's "${name}"`;
  if (typeof value !== 'string') throw malformed(expected, describeType(value));
  const bytes = decodeBase64(squeeze(toAscii(value, scratch), scratch), scratch);
  if (bytes) return bytes;
  throw malformed(expected, 'text with characters lost, added or changed');
}

function isShowable(name: unknown): name is string {
  return typeof name === 'string' && ALGORITHM_NAME.test(name);
}

/** Takes each member once, here, so that no getter runs later. */
function readJwk({ kty, alg, crv, d, pub, priv }: Members, scratch: Scratch): Found {
  const role: Role = priv === undefined && d === undefined ? 'public' : 'secret';
  if (kty === 'oct') return { description: 'a symmetric key' };
  if (!isName(kty, 'AKP')) {
    const name = kty === 'OKP' ? crv : kty;
    if (isShowable(name)) return foreignKey(role, name);
    return { description: 'a JWK whose "kty" is not "AKP"' };
  }
  if (typeof alg !== 'string') return { description: 'a JWK without "alg"' };

  const standard = schemeWhere(({ jwkNames }) => jwkNames?.some((name) => isName(alg, name)));
  const name = standard ?? alg.trim();
  const found = foundKey(role, name, (scheme) => {
    const publicKey = readMember('pub', pub, scratch);
    if (role === 'public') return { publicKey };
    const secret = readMember('priv', priv, scratch);
    return storesSeed(scheme) ? { publicKey, seed: secret } : { publicKey, expanded: secret };
  });
  return isShowable(name) ? found : { ...found, description: 'a JWK with an unknown "alg"' };
}

/** Reads a JWK or a collection of them. */
export function readJwks(value: unknown, scratch: Scratch): Found[] {
  return collect(value, DEEPEST_NESTING).map((jwk) => readJwk(jwk, scratch));
}

/** Parses the JSON in a text, with or without other text around it. Gives `undefined` if none. */
export function parseJsonWithin(text: Uint8Array): object | undefined {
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
  scheme: string,
  publicKey: Uint8Array,
  secret: Uint8Array | undefined,
  scratch: Scratch,
): Jwk {
  const alg = usesOf(scheme).jwkNames?.[0] ?? scheme;
  const encode = (bytes: Uint8Array) => asString(encodeBase64(bytes, 'base64url', scratch));
  return { kty: 'AKP', alg, pub: encode(publicKey), ...(secret && { priv: encode(secret) }) };
}
