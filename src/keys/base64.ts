// Base64 by masks. The platform's coders look characters up in tables, and leave strings behind
// that cannot be wiped.
import { fromDigits, toDigits, within } from './digits.js';
import type { Scratch } from './scratch.js';

export const PADDING = 0x3d;

function toCharacter(sextet: number, url: boolean): number {
  return (
    (within(sextet, 0, 25) & (sextet + 0x41)) | // A-Z
    (within(sextet, 26, 51) & (sextet - 26 + 0x61)) | // a-z
    (within(sextet, 52, 61) & (sextet - 52 + 0x30)) | // 0-9
    (within(sextet, 62, 62) & (url ? 0x2d : 0x2b)) | // - or +
    (within(sextet, 63, 63) & (url ? 0x5f : 0x2f)) // _ or /
  );
}

/** Gives 0..63 for a character of either alphabet, and -1 for any other. */
function toSextet(code: number): number {
  const plusOne =
    (within(code, 0x41, 0x5a) & (code - 0x41 + 1)) |
    (within(code, 0x61, 0x7a) & (code - 0x61 + 27)) |
    (within(code, 0x30, 0x39) & (code - 0x30 + 53)) |
    ((within(code, 0x2b, 0x2b) | within(code, 0x2d, 0x2d)) & 63) |
    ((within(code, 0x2f, 0x2f) | within(code, 0x5f, 0x5f)) & 64);
  return plusOne - 1;
}

/** Gives ASCII: padded for `base64`, unpadded for `base64url`. */
export function encodeBase64(
  bytes: Uint8Array,
  alphabet: 'base64' | 'base64url',
  scratch: Scratch,
): Uint8Array {
  const url = alphabet === 'base64url';
  const sextets = toDigits(bytes, 6, scratch);
  const text = scratch.allocate(url ? sextets.length : 4 * Math.ceil(sextets.length / 4));
  for (let i = 0; i < sextets.length; i++) text[i] = toCharacter(sextets[i] as number, url);
  return text.fill(PADDING, sextets.length);
}

/** Takes either alphabet, padded or not. Gives `undefined` for anything but base64. */
export function decodeBase64(text: Uint8Array, scratch: Scratch): Uint8Array | undefined {
  let characters = text.length;
  while (characters > text.length - 2 && text[characters - 1] === PADDING) characters--;
  const sextets = scratch.allocate(characters);
  for (let i = 0; i < characters; i++) sextets[i] = toSextet(text[i] as number);
  return fromDigits(sextets, 6, scratch);
}
