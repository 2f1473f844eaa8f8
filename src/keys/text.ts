// Text is kept as ASCII bytes, which can be wiped. Each test on a character has the same outcome
// for all of base64, so the branches follow a file's layout and not its key.
import { asciiBytes } from '../base/bytes.js';
import { decodeBase64, unpaddedLength } from '../formats/base64.js';
import { within } from '../formats/digits.js';
import type { Scratch } from '../formats/scratch.js';

/** Every key is longer than this in text, and hardly any other word is. */
const LONG_WORD = 32;

/**
 * Keeps the ASCII characters but NUL. That disposes of byte-order marks, no-break and zero-width
 * spaces, and the upper halves of UTF-16. No key format uses the rest, and a character lost from
 * inside a key makes its length wrong.
 */
export function toAscii(input: string | Uint8Array, scratch: Scratch): Uint8Array {
  const isString = typeof input === 'string';
  // In UTF-16, the lower half of a character such as U+7B22 must not pass for a quotation mark.
  const upper = isString ? -1 : input.subarray(0, 2).findIndex((byte) => !byte || byte === 0xfe);
  const text = scratch.allocate(input.length);
  let length = 0;
  for (let i = 0; i < input.length; i++) {
    const code = isString ? input.charCodeAt(i) : (input[i] as number);
    if (code > 0 && code < 0x80 && (upper < 0 || !input[(i & ~1) + upper])) text[length++] = code;
  }
  return text.subarray(0, length);
}

export function isAlphanumeric(code: number): boolean {
  return (within(code | 0x20, 0x61, 0x7a) | within(code, 0x30, 0x39)) !== 0;
}

/** Whether the character is in either alphabet of base64. */
export function isBase64(code: number): boolean {
  const sign = within(code, 0x2b, 0x2b) | within(code, 0x2d, 0x2d) | within(code, 0x5f, 0x5f);
  return (sign | within(code | 0x20, 0x61, 0x7a) | within(code, 0x2f, 0x39)) !== 0;
}

/** Turns base64 of either alphabet, padded or not, into unpadded base64url. */
export function toBase64url(text: Uint8Array, scratch: Scratch): Uint8Array {
  const convert = (code: number) =>
    code ^ (within(code, 0x2b, 0x2b) & (0x2b ^ 0x2d)) ^ (within(code, 0x2f, 0x2f) & (0x2f ^ 0x5f));
  return scratch.adopt(text.subarray(0, unpaddedLength(text)).map(convert));
}

export function decodeAnyBase64(text: Uint8Array, scratch: Scratch): Uint8Array | undefined {
  return decodeBase64(toBase64url(text, scratch), 'base64url', scratch);
}

export function startsWith(text: Uint8Array, word: string, start = 0): boolean {
  for (let i = 0; i < word.length; i++) {
    if (text[start + i] !== word.charCodeAt(i)) return false;
  }
  return true;
}

/**
 * Where `word` next occurs, or -1. Up to four characters are compared as one, since each alone
 * may occur in a key.
 */
export function search(text: Uint8Array, word: string, from = 0): number {
  const width = Math.min(word.length, 4);
  const mask = -1 >>> (32 - 8 * width);
  const opening = asciiBytes(word.slice(0, width)).reduce((sum, code) => (sum << 8) | code, 0);
  for (let end = from, latest = 0; end < text.length; end++) {
    latest = ((latest << 8) | (text[end] as number)) & mask;
    if (latest === opening && startsWith(text, word, end + 1 - width)) return end + 1 - width;
  }
  return -1;
}

/** The start and end of each long run of base64. Runs go on over white space unless given `gaps`. */
export function runsIn(codes: Uint8Array, gaps?: Uint8Array): [number, number][] {
  const runs: [number, number][] = [];
  for (let start = 0, end = 0; end <= codes.length; end++) {
    const isDigit = isBase64(codes[end] ?? 0);
    if (isDigit && !gaps?.[end]) continue;
    if (end - start >= LONG_WORD) runs.push([start, end]);
    start = isDigit ? end : end + 1;
  }
  return runs;
}
