// The one scan, which lists every key in its input, in any mix of formats. Choosing is for callers.
import { asBytes } from '../base/bytes.js';
import { describeType, KemError } from '../base/errors.js';
import type { Bytes } from '../base/types.js';
import type { Lengths } from '../core/types.js';
import { malformed } from '../formats/malformed.js';
import { END } from '../formats/pem.js';
import type { Scratch } from '../formats/scratch.js';
import { findAge, startsLikeAgeFile } from './age.js';
import type { KeyFormat } from './algorithms.js';
import { readContainer, startsLikeDer } from './containers.js';
import { AGE_FILE, damaged, type Found, UNKNOWN_WORD } from './found.js';
import { findJwks, findLockedJwks } from './jwk.js';
import { findPem } from './pem.js';
import { type Squeezed, squeeze } from './squeeze.js';
import { decodeAnyBase64, runsIn, search, toAscii } from './text.js';
import { nameInput, nameWord } from './unknown.js';

/** A key file as text or bytes, DER as bytes or base64, or a JWK or JWK Set as an object. */
export type KeyInput = string | Bytes | object;

export const LARGEST_INPUT = 1 << 20;

const FORMATS = 'a key as PEM, DER, JWK or age';

const isKnown = (thing: Found) => thing !== UNKNOWN_WORD;

/** Lists the long words that the other readers left, and what is in them if they may be base64. */
function findInWords({ codes, gaps }: Squeezed, decodes: boolean, scratch: Scratch): Found[] {
  return runsIn(codes).flatMap(([start, end]) => {
    const run = codes.subarray(start, end);
    // The body of a PEM block stays unread when its BEGIN line is commented out.
    const isPemBody = search(codes.subarray(start, end + 2 + END.length), END) >= 0;
    const decode = (digits: Uint8Array) => {
      const bytes = decodes && !isPemBody && decodeAnyBase64(digits, scratch);
      const found = bytes ? findAll(bytes, false, scratch) : [];
      return found.some(isKnown) ? found : undefined;
    };
    const isSound = (found?: Found[]): found is Found[] => !!found?.some(({ damage }) => !damage);
    // A run is one value wrapped over lines, or else separate words.
    const wrapped = decode(run);
    if (isSound(wrapped)) return wrapped;
    const separate = runsIn(run, gaps.subarray(start)).flatMap((span) => {
      const found = decode(run.subarray(...span));
      return isSound(found) ? found : nameWord(run.subarray(...span));
    });
    return separate.some(isKnown) ? separate : (wrapped ?? separate);
  });
}

/** `decodes` allows one layer of base64. */
function findAll(input: string | Uint8Array, decodes: boolean, scratch: Scratch): Found[] {
  const as = (format: KeyFormat, found: Found[]) => found.map((thing) => ({ ...thing, format }));
  if (typeof input !== 'string' && startsLikeDer(input)) {
    try {
      return as('der', [readContainer(input)]);
    } catch (error) {
      return [damaged(undefined, error)];
    }
  }
  const text = toAscii(input, scratch);
  if (startsLikeAgeFile(text)) return [AGE_FILE];
  const squeezed = squeeze(text, scratch);
  return [
    ...as('pem', findPem(squeezed.codes, scratch)),
    ...as('jwk', findJwks(squeezed.codes, scratch)),
    ...as('jwk', findLockedJwks(squeezed.codes, scratch)),
    ...as('age', findAge(squeezed.codes, scratch)),
    ...findInWords(squeezed, decodes, scratch),
  ];
}

/** An object is scanned as its JSON, so that it is read exactly as its file would be. */
function asJson(input: unknown): string {
  const type = describeType(input);
  try {
    if (type === 'an Object' || type === 'an Array') return JSON.stringify(input) ?? '';
  } catch {
    throw malformed('a JWK or a JWK Set', 'an object that cannot be written as JSON');
  }
  const hint = /Key/.test(type) ? '; export it first' : '';
  throw new KemError(
    'ERR_INVALID_TYPE',
    `Expected ${FORMATS} in a string, bytes or a plain object, got ${type}${input instanceof Promise ? '; await it first' : hint}`,
  );
}

/** Lists at least one thing, though not always a key, or throws. `lengths` help to word the error. */
export function scan(
  input: unknown,
  scratch: Scratch,
  lengths?: Lengths,
  limit = LARGEST_INPUT,
): Found[] {
  const given = typeof input === 'string' ? input : (asBytes(input, 'A key file') ?? asJson(input));
  if (given.length > limit) {
    const unit = typeof given === 'string' ? 'characters' : 'bytes';
    const isAge = startsLikeAgeFile(toAscii(given.slice(0, 64), scratch));
    throw new KemError(
      'ERR_INPUT_TOO_LARGE',
      `Expected a key file of at most ${limit >> 20} MB (${limit} ${unit}), got ${isAge ? AGE_FILE.description : `${given.length} ${unit}`}`,
    );
  }
  // Bytes are copied so that shared memory cannot change between a check and a use.
  const file = typeof given === 'string' ? given : scratch.adopt(new Uint8Array(given));
  const found = findAll(file, true, scratch);
  if (found.some(isKnown)) return found;
  throw malformed(FORMATS, nameInput(file, lengths, scratch));
}
