// Bech32 (BIP 173) without its limit on length, as age uses it. A `prefix` ends with the separator
// "1", and its case is the case of the whole text.
import { asciiBytes, concatBytes } from '../base/bytes.js';
import { asString } from './ascii.js';
import { fromDigits, toDigits, within } from './digits.js';
import type { Scratch } from './scratch.js';

const ALPHABET = 'qpzry9x8gf2tvdw0s3jn54khce6mua7l';
const DIGIT_BITS = 5;
const CHECKSUM_DIGITS = 6;
const GENERATOR = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];

function alphabetOf(prefix: string): string {
  return prefix === prefix.toLowerCase() ? ALPHABET : ALPHABET.toUpperCase();
}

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

export function encodeBech32(prefix: string, bytes: Uint8Array, scratch: Scratch): string {
  const alphabet = alphabetOf(prefix);
  const data = toDigits(bytes, DIGIT_BITS, scratch);
  const digits = scratch.adopt(concatBytes(data, new Uint8Array(CHECKSUM_DIGITS)));
  const sum = checksum(prefix, digits);
  for (let i = 0; i < CHECKSUM_DIGITS; i++) {
    digits[digits.length - 1 - i] = (sum >> (DIGIT_BITS * i)) & 31;
  }
  return prefix + asString(scratch.adopt(digits.map((digit) => toCharacter(digit, alphabet))));
}

/** Decodes the `rest` that follows `prefix`. Gives `undefined` if `encodeBech32` did not write it. */
export function decodeBech32(
  prefix: string,
  rest: Uint8Array,
  scratch: Scratch,
): Uint8Array | undefined {
  const alphabet = alphabetOf(prefix);
  const digits = scratch.adopt(rest.map((code) => toDigit(code, alphabet)));
  const inAlphabet = digits.reduce((all, digit) => all | digit, 0) >> DIGIT_BITS === 0;
  if (!inAlphabet || digits.length < CHECKSUM_DIGITS || checksum(prefix, digits)) return undefined;
  return fromDigits(digits.subarray(0, -CHECKSUM_DIGITS), DIGIT_BITS, scratch);
}
