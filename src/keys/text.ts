// Text is kept as ASCII bytes, which can be wiped. Each test on a character has the same outcome
// for all of base64, so the branches follow a file's layout and not its key.
import { asciiBytes } from '../bytes.js';
import { KemError } from '../errors.js';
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

/** As `filter`, whose working copy could not be wiped. */
export function keep(
  text: Uint8Array,
  test: (code: number, index: number) => boolean,
  scratch: Scratch,
): Uint8Array {
  const kept = scratch.allocate(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    if (test(text[i] as number, i)) kept[length++] = text[i] as number;
  }
  return kept.subarray(0, length);
}

/**
 * Keeps the ASCII characters but NUL. That disposes of byte-order marks, no-break and zero-width
 * spaces, and the upper halves of UTF-16. No key format uses the rest, and a character lost from
 * inside a key makes its length wrong.
 */
export function toAscii(input: string | Uint8Array, scratch: Scratch): Uint8Array {
  checkSize(input);
  const isAscii = (code: number) => code > 0 && code < 0x80;
  if (typeof input === 'string') {
    return keep(scratch.adopt(asciiBytes(input.replace(/\P{ASCII}/gu, ''))), isAscii, scratch);
  }
  // In UTF-16, the lower half of a character such as U+7B22 must not pass for a quotation mark.
  const upper = input.subarray(0, 2).findIndex((byte) => byte === 0 || byte === 0xfe);
  return keep(
    input,
    (code, i) => isAscii(code) && (upper < 0 || !input[(i & ~1) + upper]),
    scratch,
  );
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

/** Undoes backslash escapes, however often they were applied. Of white space it keeps line ends. */
export function unescapeLines(text: Uint8Array, scratch: Scratch): Uint8Array {
  const lines = scratch.allocate(text.length);
  let length = 0;
  for (let i = 0; i < text.length; ) {
    let code = text[i++] as number;
    if (code === BACKSLASH) {
      while (text[i] === BACKSLASH) i++;
      const [escaped, used] = readEscape(text, i);
      code = escaped;
      i += used;
    }
    if (code > SPACE) lines[length++] = code;
    else if (code === NEWLINE || code === RETURN) lines[length++] = NEWLINE;
  }
  return lines.subarray(0, length);
}

/** Undoes escapes, and drops all white space. */
export function squeeze(text: Uint8Array, scratch: Scratch): Uint8Array {
  return keep(unescapeLines(text, scratch), (code) => code !== NEWLINE, scratch);
}

/** Never stops early, since the letters of a word also occur in keys. */
export function startsWith(text: Uint8Array, word: string, start = 0): boolean {
  let difference = 0;
  for (let i = 0; i < word.length; i++) difference |= (text[start + i] ?? 0) ^ word.charCodeAt(i);
  return difference === 0;
}

/** Where `word` next occurs, or -1. */
export function search(text: Uint8Array, word: string, from = 0): number {
  for (let at = from; at + word.length <= text.length; at++) {
    if (startsWith(text, word, at)) return at;
  }
  return -1;
}
