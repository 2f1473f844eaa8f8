// Finds JSON Web Keys in a text, however deep they lie in objects or in strings.
import { usesOf } from '../families/uses.js';
import { asString } from '../formats/ascii.js';
import { readJwkMember } from '../formats/jwk.js';
import { malformed } from '../formats/malformed.js';
import type { Scratch } from '../formats/scratch.js';
import { isName, schemeWhere, storesSeed } from './algorithms.js';
import {
  damaged,
  ENCRYPTED_KEY,
  type Found,
  type FoundKey,
  foreignKey,
  foundKey,
  type Role,
} from './found.js';
import { QUOTE } from './squeeze.js';
import {
  decodeAnyBase64,
  isBase64,
  runsIn,
  search,
  startsWith,
  toAscii,
  toBase64url,
} from './text.js';

const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const DOT = 0x2e;
/** The length of AES-GCM's tag in base64url. */
const TAG_LENGTH = 22;

/** A member reaches a message only if it is made of short words, as no long piece of a key is. */
const ALGORITHM_NAME = /^(?!.*[a-z\d]{18})[\w+-]{1,36}$/i;

/** Left behind when the last member is deleted by hand, as `priv` is to make a public key. */
const TRAILING_COMMA = /,(?=[}\]])/g;

/** Forgives the other alphabet and padding, which a JWK that was put together by hand may have. */
function readMember(name: string, value: unknown, scratch: Scratch): Uint8Array {
  const text = typeof value === 'string' && toBase64url(toAscii(value, scratch), scratch);
  return readJwkMember(name, text ? asString(text) : value, scratch);
}

function isShowable(name: unknown): name is string {
  return typeof name === 'string' && ALGORITHM_NAME.test(name);
}

function readJwk(
  { kty, alg, crv, d, pub, priv }: Record<string, unknown>,
  scratch: Scratch,
): Found {
  const role: Role = priv === undefined && d === undefined ? 'public' : 'secret';
  if (kty === 'oct') return { description: 'a symmetric key' };
  if (!isName(kty, 'AKP')) {
    const name = kty === 'OKP' ? crv : kty;
    if (isShowable(name)) return foreignKey(role, name);
    return { description: 'a JWK whose "kty" is not "AKP"' };
  }
  if (typeof alg !== 'string') return { description: 'a JWK without "alg"' };

  const standard = schemeWhere(({ jwkNames }) => jwkNames?.some((name) => isName(alg, name)));
  const name = standard ?? alg;
  const read: FoundKey['read'] = (scheme) => {
    const publicKey = readMember('pub', pub, scratch);
    if (role === 'public') return { publicKey };
    const secret = readMember('priv', priv, scratch);
    return storesSeed(scheme) ? { publicKey, seed: secret } : { publicKey, expanded: secret };
  };
  const otherName = usesOf(name)
    .jwkNames?.slice(1)
    .find((other) => isName(alg, other));
  const found = foundKey(role, { scheme: name, alg: otherName, read });
  return isShowable(name) ? found : { ...found, description: 'a JWK with an unknown "alg"' };
}

interface JsonObject {
  readonly start: number;
  /** The code of its own quotes. Those that were escaped more often are inside its strings. */
  readonly quote: number;
  inString?: boolean;
  isJwk?: boolean;
  end?: number;
}

/** Finds the outermost objects that have a member "kty", whether or not they are well formed. */
function jwkObjects(codes: Uint8Array): JsonObject[] {
  const open: JsonObject[] = [];
  const closed: JsonObject[] = [];
  const close = (end: number) => {
    const object = open.pop() as JsonObject;
    if (!object.isJwk) return;
    while ((closed.at(-1)?.start ?? -1) > object.start) closed.pop();
    closed.push({ ...object, end });
  };
  codes.forEach((code, at) => {
    // An object ends at the latest with the string that holds it.
    while (code >= QUOTE && (open.at(-1)?.quote ?? 0) > code) close(at);
    const inner = open.at(-1);
    const next = codes[at + 1] ?? 0;
    if (code === inner?.quote) {
      inner.inString = !inner.inString;
      inner.isJwk ||= startsWith(codes, `kty${String.fromCharCode(code)}:`, at + 1);
    } else if (code === OPEN_BRACE && (!inner?.inString || next > inner.quote)) {
      if (next >= QUOTE || inner)
        open.push({ start: at, quote: Math.max(next, inner?.quote ?? 0) });
    } else if (code === CLOSE_BRACE && inner && !inner.inString) {
      close(at + 1);
    }
  });
  while (open.length > 0) close(codes.length);
  return closed;
}

export function findJwks(codes: Uint8Array, scratch: Scratch): Found[] {
  return jwkObjects(codes).map(({ start, end, quote }) => {
    const object = codes.subarray(start, end);
    const json = scratch.adopt(object.map((code) => (code === quote ? 0x22 : code || 0x20)));
    object.fill(0);
    try {
      return readJwk(JSON.parse(asString(json).replace(TRAILING_COMMA, '')), scratch);
    } catch {
      // The parser's error is dropped, since its message quotes the input.
      const role = search(json, '"priv') < 0 ? 'public' : 'secret';
      return damaged(role, malformed('a JWK', 'text that is not valid JSON'));
    }
  });
}

/** Finds compact JWEs under a passphrase. Their header is JSON, so its base64 starts with "eyJ". */
export function findLockedJwks(codes: Uint8Array, scratch: Scratch): Found[] {
  return runsIn(codes).flatMap(([runStart, runEnd]) => {
    const start = codes[runEnd] === DOT ? search(codes.subarray(0, runEnd), 'eyJ', runStart) : -1;
    const header = start >= 0 && decodeAnyBase64(codes.subarray(start, runEnd), scratch);
    if (!header || search(header, '"PBES2-') < 0) return [];
    // The tag follows the fourth dot, and the next word may follow the tag with no gap.
    let [end, dots, tagLeft] = [runEnd, 0, TAG_LENGTH];
    for (; tagLeft > 0 && (codes[end] === DOT || isBase64(codes[end] ?? 0)); end++) {
      if (dots === 4) tagLeft--;
      else if (codes[end] === DOT) dots++;
    }
    const bytes = scratch.adopt(codes.slice(start, end));
    codes.fill(0, start, end);
    return [{ ...ENCRYPTED_KEY, bytes }];
  });
}
