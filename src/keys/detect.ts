// Tells the formats apart, and explains input that is none of them.
import { asBytes } from '../bytes.js';
import { describeType, KemError } from '../errors.js';
import type { Lengths } from '../types.js';
import { decodeBase64, PADDING } from './base64.js';
import { readContainer, startsLikeDer } from './containers.js';
import { type Found, malformed, type Role } from './found.js';
import { isPlainData, parseJsonWithin, readJwks } from './jwk.js';
import { readPem } from './pem.js';
import type { Scratch } from './scratch.js';
import { asString, checkSize, search, squeeze, toAscii } from './text.js';

const FORMATS = 'a key as PEM, DER or JWK';
/** Shorter than any key in base64, so that one key is never taken for the name of the next. */
const LONGEST_NAME = 64;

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

/** Finds nothing in input of an unknown format. `mayBeWrapped` allows one layer of base64. */
function findInFile(
  input: string | Uint8Array,
  wanted: Role,
  scratch: Scratch,
  mayBeWrapped: boolean,
): Found[] {
  if (typeof input !== 'string' && startsLikeDer(input)) return [readContainer(input)];
  const text = toAscii(input, scratch);
  const squeezed = squeeze(text, scratch);
  const blocks = readPem(squeezed, wanted, scratch);
  if (blocks.length > 0) return blocks;
  if (search(text, '{') >= 0) {
    // Squeezing frees a JWK that is itself inside a string, but could break one that is not.
    const json = parseJsonWithin(text) ?? parseJsonWithin(squeezed);
    return json ? readJwks(json, wanted, scratch) : [];
  }
  const decoded = mayBeWrapped ? decodeBase64(bareValue(squeezed), scratch) : undefined;
  return decoded ? findInFile(decoded, wanted, scratch, false) : [];
}

/** Raw bytes are named but not read: any text or fragment of the right size would pass as a seed. */
function nameRawKey(size: number | undefined, lengths: Lengths): string | undefined {
  const advice = (what: string, method: string) =>
    `${size} bytes, the size of a raw ${what}; give raw bytes to kem.${method}`;
  if (size === lengths.publicKey) return advice('public key', 'importPublicKey');
  if (size === lengths.seed) return advice('seed', 'importSecretKey');
  return size === lengths.secretKey ? advice('secret key', 'importSecretKey') : undefined;
}

function nameUnknown(input: string | Uint8Array, lengths: Lengths, scratch: Scratch): string {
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
  const holds = (...words: string[]) => words.some((word) => search(squeezed, word) >= 0);
  if (squeezed.length === 0) return 'empty input';
  if (holds('ssh-rsa', 'ssh-ed25519', 'ssh-dss', 'ecdsa-sha2-', 'BEGINSSH2')) return 'an SSH key';
  if (holds('PUBLICKEY', 'PRIVATEKEY')) return 'PEM whose BEGIN line is missing or damaged';
  if (holds('{')) return 'text that is not valid JSON';

  const value = bareValue(squeezed);
  if (value.every((code) => /[\da-f:]/i.test(String.fromCharCode(code)))) {
    return 'hex digits; decode them first';
  }
  const encoded = nameRawKey(decodeBase64(value, scratch)?.length, lengths);
  if (encoded) return `base64 of ${encoded}`;
  const isFileName = /\.(pem|der|key|pub|jwk|json)$/i.test(asString(value.subarray(-5)));
  return isFileName ? "a file name; pass the file's contents" : 'text with no key in it';
}

/** Lists what the input holds: at least one thing, though not always a key. */
export function findKeys(
  input: unknown,
  wanted: Role,
  lengths: Lengths,
  scratch: Scratch,
): Found[] {
  const given = typeof input === 'string' ? input : asBytes(input);
  if (given === undefined) {
    if (isPlainData(input)) return readJwks(input, wanted, scratch);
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
  const found = findInFile(file, wanted, scratch, true);
  if (found.length > 0) return found;
  throw malformed(FORMATS, nameUnknown(file, lengths, scratch));
}
