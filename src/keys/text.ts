// Text is kept as ASCII bytes, which can be wiped. Each test on a character has the same outcome
// for all of base64, so the branches follow a file's layout and not its key.
import { KemError } from '../base/errors.js';
import type { Scratch } from './scratch.js';

export const LARGEST_INPUT = 1 << 20;
export const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const BACKSLASH = 0x5c;

export function checkSize(input: string | Uint8Array): void {
  if (input.length <= LARGEST_INPUT) return;
  const unit = typeof input === 'string' ? 'characters' : 'bytes';
  throw new KemError(
    'ERR_INPUT_TOO_LARGE',
    `Expected a key file of at most 1 MB (${LARGEST_INPUT} ${unit}), got ${input.length} ${unit}`,
  );
}

/**
 * Keeps the ASCII characters but NUL. That disposes of byte-order marks, no-break and zero-width
 * spaces, and the upper halves of UTF-16. No key format uses the rest, and a character lost from
 * inside a key makes its length wrong.
 */
export function toAscii(input: string | Uint8Array, scratch: Scratch): Uint8Array {
  checkSize(input);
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

/** Not by TextDecoder, which Jest's jsdom lacks. */
export function asString(text: Uint8Array): string {
  return text.reduce((result, code) => result + String.fromCharCode(code), '');
}

/** Reads the escape whose backslashes end before `start`: its character, and its length. */
function readEscape(text: Uint8Array, start: number): [number, number] {
  const code = text[start] ?? SPACE;
  const letter = String.fromCharCode(code);
  if ('nrt'.includes(letter)) return [letter === 't' ? SPACE : NEWLINE, 1];
  // Some JSON writers spell "+" and "=" this way.
  const digits = letter === 'u' ? asString(text.subarray(start + 1, start + 5)) : '';
  if (!/^[\da-f]{4}$/i.test(digits)) return [code, 1];
  const unit = Number.parseInt(digits, 16);
  return [unit < 0x80 ? unit : SPACE, 5];
}

/** Undoes backslash escapes, however often they were applied, and drops white space. */
export function squeeze(text: Uint8Array, scratch: Scratch, keepLines = false): Uint8Array {
  const squeezed = scratch.allocate(text.length);
  let length = 0;
  for (let i = 0; i < text.length; ) {
    let code = text[i++] as number;
    if (code === BACKSLASH) {
      while (text[i] === BACKSLASH) i++;
      const [escaped, used] = readEscape(text, i);
      code = escaped;
      i += used;
    }
    if (code > SPACE) squeezed[length++] = code;
    else if (keepLines && (code === NEWLINE || code === RETURN)) squeezed[length++] = NEWLINE;
  }
  return squeezed.subarray(0, length);
}

export function startsWith(text: Uint8Array, word: string, start = 0): boolean {
  for (let i = 0; i < word.length; i++) {
    if (text[start + i] !== word.charCodeAt(i)) return false;
  }
  return true;
}

/**
 * Where `word` next occurs, or -1. Its first four characters are compared as one, since each alone
 * may occur in a key.
 */
export function search(text: Uint8Array, word: string, from = 0): number {
  const opening = [0, 1, 2, 3].reduce((four, index) => (four << 8) | word.charCodeAt(index), 0);
  for (let end = from, latest = 0; end < text.length; end++) {
    latest = (latest << 8) | (text[end] as number);
    if (latest === opening && startsWith(text, word, end - 3)) return end - 3;
  }
  return -1;
}
