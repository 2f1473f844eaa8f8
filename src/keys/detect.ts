// Tells the formats apart, and explains input that is none of them.
import { asBytes } from '../base/bytes.js';
import { describeType, KemError } from '../base/errors.js';
import type { Bytes } from '../base/types.js';
import type { Lengths } from '../core/types.js';
import { readAge } from './age.js';
import type { KeyFormat } from './algorithms.js';
import { decodeBase64, PADDING } from './base64.js';
import { readContainer, startsLikeDer } from './containers.js';
import { type Found, type Kind, malformed } from './found.js';
import { isPlainData, parseJsonWithin, readJwks } from './jwk.js';
import { readPem } from './pem.js';
import type { Scratch } from './scratch.js';
import { asString, checkSize, squeeze, toAscii } from './text.js';

/** A key file as text or bytes, DER as bytes or base64, or a JWK or JWK Set as an object. */
export type KeyInput = string | Bytes | object;

export interface Contents {
  readonly format: KeyFormat;
  /** At least one thing, though not always a key. */
  readonly found: readonly Found[];
}

const FORMATS = 'a key as PEM, DER, JWK or age';
/** Shorter than any key in base64, so that one key is never taken for the name of the next. */
const LONGEST_NAME = 64;
const OPEN_BRACE = 0x7b;

/** Cuts `NAME="value"`, `'value'` and the like down to the value. */
function bareValue(text: Uint8Array): Uint8Array {
  const isQuote = (code?: number) => code === 0x22 || code === 0x27;
  let end = text.length;
  while (isQuote(text[end - 1])) end--;
  const beforePadding = Math.max(end - 2, 0);
  let start = text.subarray(0, Math.min(beforePadding, LONGEST_NAME)).indexOf(PADDING) + 1;
  while (isQuote(text[start])) start++;
  return text.subarray(start, end);
}

function contents(format: KeyFormat, found: Found[]): Contents | undefined {
  return found.length > 0 ? { format, found } : undefined;
}

function noJwk(data: object): KemError {
  const hint =
    Object.keys(data).length === 0 && !Array.isArray(data)
      ? '. A key object becomes {} in JSON and IndexedDB: store what writeSecretKey or writePublicKey gives'
      : '';
  return malformed('a JWK or a JWK Set', `data with no "kty" member${hint}`);
}

/** Finds nothing in input of an unknown format. `mayBeWrapped` allows one layer of base64. */
function findInFile(
  input: string | Uint8Array,
  wanted: Kind | undefined,
  scratch: Scratch,
  mayBeWrapped: boolean,
): Contents | undefined {
  if (typeof input !== 'string' && startsLikeDer(input)) {
    return contents('der', [readContainer(input)]);
  }
  const text = toAscii(input, scratch);
  const squeezed = squeeze(text, scratch);
  const pem = contents('pem', readPem(squeezed, wanted, scratch));
  if (pem) return pem;
  // Squeezing frees a JWK that is itself inside a string, but could break one that is not.
  const json = text.includes(OPEN_BRACE) && (parseJsonWithin(text) ?? parseJsonWithin(squeezed));
  const other = contents('jwk', readJwks(json, scratch)) ?? contents('age', readAge(text, scratch));
  if (other) return other;
  if (json) throw noJwk(json);
  const decoded = mayBeWrapped ? decodeBase64(bareValue(squeezed), scratch) : undefined;
  return decoded && findInFile(decoded, wanted, scratch, false);
}

/** Raw bytes are named but not read: any text or fragment of the right size would pass as a seed. */
function nameRawKey(size: number | undefined, lengths: Lengths | undefined): string | undefined {
  if (!lengths) return undefined;
  const advice = (what: string, method: string) =>
    `${size} bytes, the size of a raw ${what}; give raw bytes to kem.${method}`;
  if (size === lengths.publicKey) return advice('public key', 'importPublicKey');
  if (size === lengths.seed) return advice('seed', 'importSecretKey');
  return size === lengths.secretKey ? advice('secret key', 'importSecretKey') : undefined;
}

/** What text with no key in it may be, going by its squeezed form. */
const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^$/, 'empty input'],
  [/ssh-(rsa|ed25519|dss)|ecdsa-sha2-|BEGINSSH2/, 'an SSH key'],
  [/age-secret-key-pq-1|age1pq1/i, 'an age key that is in a comment or in the wrong case'],
  [/AGE-SECRET-KEY-1|\bage1/, 'an age key that is not post-quantum'],
  [/(PUBLIC|PRIVATE)KEY/, 'PEM whose BEGIN line is missing or damaged'],
  [/{/, 'text that is not valid JSON'],
  [/\.(pem|der|key|pub|crt|jwk|json|txt)["']?$/i, "a file name; pass the file's contents"],
];

function nameUnknown(
  input: string | Uint8Array,
  lengths: Lengths | undefined,
  scratch: Scratch,
): string {
  const raw = typeof input === 'string' ? undefined : nameRawKey(input.length, lengths);
  if (raw) return raw;
  const text = toAscii(input, scratch);
  // White space aside, text has no control characters.
  if (text.some((code) => code < 0x09)) {
    return typeof input === 'string'
      ? 'binary data in a string; read a DER file as bytes'
      : `${input.length} bytes of other binary data`;
  }
  const squeezed = squeeze(text, scratch);
  const whole = asString(squeezed);
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(whole));
  if (lookalike) return lookalike[1];

  const value = bareValue(squeezed);
  if (/^[\da-f:]*$/i.test(asString(value))) return 'hex digits; decode them first';
  const encoded = nameRawKey(decodeBase64(value, scratch)?.length, lengths);
  return encoded ? `base64 of ${encoded}` : 'text with no key in it';
}

/**
 * Lists what the input holds. Damage is overlooked in PEM blocks of another kind than `wanted`, and
 * `lengths` serve to name raw bytes.
 */
export function findKeys(
  input: unknown,
  scratch: Scratch,
  wanted?: Kind,
  lengths?: Lengths,
): Contents {
  const given = typeof input === 'string' ? input : asBytes(input);
  if (given === undefined) {
    if (isPlainData(input)) {
      const jwks = contents('jwk', readJwks(input, scratch));
      if (jwks) return jwks;
      throw noJwk(input);
    }
    const type = describeType(input);
    const hint = /Key/.test(type) ? '; export it first' : '';
    throw new KemError(
      'ERR_INVALID_TYPE',
      `Expected ${FORMATS} in a string, bytes or a plain object, got ${type}${input instanceof Promise ? '; await it first' : hint}`,
    );
  }
  checkSize(given);
  // Bytes are copied so that shared memory cannot change between a check and a use.
  const file = typeof given === 'string' ? given : scratch.adopt(new Uint8Array(given));
  const result = findInFile(file, wanted, scratch, true);
  if (result) return result;
  throw malformed(FORMATS, nameUnknown(file, lengths, scratch));
}
