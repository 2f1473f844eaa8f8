// Base64 (RFC 4648) by masks, for keys. The platform's coders look characters up in tables, and
// leave strings behind that cannot be wiped.
import { fromDigits, toDigits, within } from './digits.js';
import type { Scratch } from './scratch.js';

export const PADDING = 0x3d;

/** Only `base64` is padded. `unpadded` has the same alphabet, and age's headers use it. */
export type Base64Variant = 'base64' | 'unpadded' | 'base64url';

/** The characters for 62 and 63: "-" and "_", or "+" and "/". */
function lastTwo(variant: Base64Variant): [number, number] {
  return variant === 'base64url' ? [0x2d, 0x5f] : [0x2b, 0x2f];
}

function encodedLength(digits: number, variant: Base64Variant): number {
  return variant === 'base64' ? 4 * Math.ceil(digits / 4) : digits;
}

/** Gives ASCII. */
export function encodeBase64(
  bytes: Uint8Array,
  variant: Base64Variant,
  scratch: Scratch,
): Uint8Array {
  const [plus, slash] = lastTwo(variant);
  const digits = toDigits(bytes, 6, scratch);
  const text = scratch.allocate(encodedLength(digits.length, variant));
  for (let i = 0; i < digits.length; i++) {
    const digit = digits[i] as number;
    text[i] =
      (within(digit, 0, 25) & (digit + 0x41)) | // A-Z
      (within(digit, 26, 51) & (digit - 26 + 0x61)) | // a-z
      (within(digit, 52, 61) & (digit - 52 + 0x30)) | // 0-9
      (within(digit, 62, 62) & plus) |
      (within(digit, 63, 63) & slash);
  }
  return text.fill(PADDING, digits.length);
}

/** The length of `text` without its padding, which is at most two characters. */
export function unpaddedLength(text: Uint8Array): number {
  let length = text.length;
  while (length > text.length - 2 && text[length - 1] === PADDING) length--;
  return length;
}

/** Gives `undefined` for any text that `encodeBase64` would not write in this variant. */
export function decodeBase64(
  text: Uint8Array,
  variant: Base64Variant,
  scratch: Scratch,
): Uint8Array | undefined {
  const [plus, slash] = lastTwo(variant);
  const digits = scratch.allocate(unpaddedLength(text));
  if (text.length !== encodedLength(digits.length, variant)) return undefined;
  for (let i = 0; i < digits.length; i++) {
    const code = text[i] as number;
    const plusOne =
      (within(code, 0x41, 0x5a) & (code - 0x41 + 1)) |
      (within(code, 0x61, 0x7a) & (code - 0x61 + 27)) |
      (within(code, 0x30, 0x39) & (code - 0x30 + 53)) |
      (within(code, plus, plus) & 63) |
      (within(code, slash, slash) & 64);
    digits[i] = plusOne - 1;
  }
  return fromDigits(digits, 6, scratch);
}
