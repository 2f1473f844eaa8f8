// age's post-quantum keys (C2SP's age, version 1): Bech32 (BIP 173) without its limit on length.
import { asciiBytes, concatBytes } from '../base/bytes.js';
import { schemeWhere } from './algorithms.js';
import { fromDigits, toDigits, within } from './digits.js';
import { type Found, foundKey, malformed, type Role } from './found.js';
import type { Scratch } from './scratch.js';
import { asString, NEWLINE, search, squeeze, startsWith } from './text.js';

/** Each prefix ends with Bech32's separator, and `length` counts it. */
const FORMS = {
  public: {
    name: 'recipient',
    prefix: 'age1pq1',
    length: 1959,
    alphabet: 'qpzry9x8gf2tvdw0s3jn54khce6mua7l',
  },
  secret: {
    name: 'identity',
    prefix: 'AGE-SECRET-KEY-PQ-1',
    length: 77,
    alphabet: 'QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L',
  },
};

const DIGIT_BITS = 5;
const CHECKSUM_DIGITS = 6;
const GENERATOR = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];
const COMMENT = 0x23;
/** What age-keygen puts before the recipient, less its spaces. */
const KEYGEN_COMMENT = '#publickey:';

/** Zero for digits that end with their checksum; for six zeros in its place, that checksum. */
function checksum(prefix: string, digits: Uint8Array): number {
  const label = asciiBytes(prefix.slice(0, -1).toLowerCase());
  const absorb = (state: number, digit: number) =>
    GENERATOR.reduce(
      (sum, term, bit) => sum ^ (term & -((state >> (25 + bit)) & 1)),
      ((state & 0x1ffffff) << DIGIT_BITS) ^ digit,
    );
  const expanded = [...label.map((code) => code >> 5), 0, ...label.map((code) => code & 31)];
  return digits.reduce(absorb, expanded.reduce(absorb, 1)) ^ 1;
}

// Both directions go through the whole alphabet, so that no index is secret.

function toCharacter(digit: number, alphabet: string): number {
  let code = 0;
  for (let i = 0; i < alphabet.length; i++) code |= within(digit, i, i) & alphabet.charCodeAt(i);
  return code;
}

/** Gives -1 for a character outside the alphabet. */
function toDigit(code: number, alphabet: string): number {
  let plusOne = 0;
  for (let i = 0; i < alphabet.length; i++) {
    plusOne |= within(alphabet.charCodeAt(i), code, code) & (i + 1);
  }
  return plusOne - 1;
}

export function writeAge(role: Role, bytes: Uint8Array, scratch: Scratch): string {
  const { prefix, alphabet } = FORMS[role];
  const data = toDigits(bytes, DIGIT_BITS, scratch);
  const digits = scratch.adopt(concatBytes(data, new Uint8Array(CHECKSUM_DIGITS)));
  const sum = checksum(prefix, digits);
  for (let i = 0; i < CHECKSUM_DIGITS; i++) {
    digits[digits.length - 1 - i] = (sum >> (DIGIT_BITS * i)) & 31;
  }
  return prefix + asString(scratch.adopt(digits.map((digit) => toCharacter(digit, alphabet))));
}

function decode(role: Role, key: Uint8Array, scratch: Scratch): Uint8Array {
  const { name, prefix, length, alphabet } = FORMS[role];
  const expected = `an age ${name} of ${length} characters`;
  if (key.length < length) throw malformed(expected, 'one that is cut short');
  const digits = scratch.adopt(key.subarray(prefix.length).map((code) => toDigit(code, alphabet)));
  const inAlphabet = digits.reduce((all, digit) => all | digit) >> DIGIT_BITS === 0;
  const bytes = fromDigits(digits.subarray(0, -CHECKSUM_DIGITS), DIGIT_BITS, scratch);
  if (bytes && inAlphabet && checksum(prefix, digits) === 0) return bytes;
  throw malformed(expected, 'one with characters lost, added or changed');
}

/**
 * Squeezes text and drops its comments, where a retired key may stand. The comment that age-keygen
 * writes ends with its recipient, so that file survives the loss of its newlines.
 */
function withoutComments(text: Uint8Array, scratch: Scratch): Uint8Array {
  const lines = squeeze(text, scratch, true);
  let length = 0;
  for (let i = 0, commentEnd = 0; i < lines.length; i++) {
    const code = lines[i] as number;
    if (code === NEWLINE) commentEnd = i + 1;
    if (code === COMMENT) {
      const isKeygen = startsWith(lines, KEYGEN_COMMENT + FORMS.public.prefix, i);
      commentEnd = isKeygen ? i + KEYGEN_COMMENT.length + FORMS.public.length : lines.length;
    }
    if (i >= commentEnd) lines[length++] = code;
  }
  return lines.subarray(0, length);
}

/** Finds keys by their prefix and fixed length, so that wrapping and other text do no harm. */
export function readAge(text: Uint8Array, scratch: Scratch): Found[] {
  const scheme = schemeWhere(({ age }) => age) as string;
  const squeezed = withoutComments(text, scratch);
  const found: Found[] = [];
  for (const role of ['secret', 'public'] as const) {
    const { prefix, length } = FORMS[role];
    for (let at = search(squeezed, prefix); at >= 0; at = search(squeezed, prefix, at + 1)) {
      const part = role === 'secret' ? 'seed' : 'publicKey';
      const read = () => ({ [part]: decode(role, squeezed.subarray(at, at + length), scratch) });
      found.push(foundKey(role, scheme, read));
    }
  }
  return found;
}
