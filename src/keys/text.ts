// Text is kept as ASCII bytes, which can be wiped. Each test on a character has the same outcome
// for all of base64, so the branches follow a file's layout and not its key.
import { KemError } from '../errors.js';
import type { Scratch } from './scratch.js';

const LARGEST_INPUT = 1 << 20;
const STRING_PIECE = 8192;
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

/** Gives the number of code units in UTF-16 or single-byte text, and a reader for them. */
function codeUnits(input: string | Uint8Array): [number, (index: number) => number] {
  if (typeof input === 'string') return [input.length, (index) => input.charCodeAt(index)];
  const view = new DataView(input.buffer, input.byteOffset, input.length);
  const [first, second] = input;
  const littleEndian = (first === 0xff && second === 0xfe) || second === 0;
  const bigEndian = (first === 0xfe && second === 0xff) || first === 0;
  if (!littleEndian && !bigEndian) return [input.length, (index) => view.getUint8(index)];
  return [input.length >> 1, (index) => view.getUint16(2 * index, !bigEndian)];
}

/**
 * Keeps the ASCII characters but NUL. That disposes of byte-order marks, no-break and zero-width
 * spaces, and the debris of UTF-16 that was decoded as something else. No key format uses the rest,
 * and a character lost from inside a key makes its length wrong.
 */
export function toAscii(input: string | Uint8Array, scratch: Scratch): Uint8Array {
  checkSize(input);
  const [count, unitAt] = codeUnits(input);
  const text = scratch.allocate(count);
  let length = 0;
  for (let i = 0; i < count; i++) {
    const unit = unitAt(i);
    if (unit > 0 && unit < 0x80) text[length++] = unit;
  }
  return text.subarray(0, length);
}

/** Not by TextDecoder, which Jest's jsdom lacks. Pieces keep the argument list short. */
export function asString(text: Uint8Array): string {
  let result = '';
  for (let start = 0; start < text.length; start += STRING_PIECE) {
    result += String.fromCharCode(...text.subarray(start, start + STRING_PIECE));
  }
  return result;
}

/** Reads the escape whose backslashes end before `start`: its character, and its length. */
function readEscape(text: Uint8Array, start: number): [number, number] {
  const code = text[start] ?? SPACE;
  const letter = String.fromCharCode(code);
  if ('nrt'.includes(letter)) return [SPACE, 1];
  // Some JSON writers spell "+" and "=" this way.
  const digits = letter === 'u' ? String.fromCharCode(...text.subarray(start + 1, start + 5)) : '';
  if (!/^[\da-f]{4}$/i.test(digits)) return [code, 1];
  const unit = Number.parseInt(digits, 16);
  return [unit < 0x80 ? unit : SPACE, 5];
}

/** Undoes backslash escapes, however often they were applied, and drops all white space. */
export function squeeze(text: Uint8Array, scratch: Scratch): Uint8Array {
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
  }
  return squeezed.subarray(0, length);
}

export function startsWith(text: Uint8Array, word: string, start = 0): boolean {
  for (let i = 0; i < word.length; i++) {
    if (text[start + i] !== word.charCodeAt(i)) return false;
  }
  return true;
}

/** Where `word` next occurs, or -1. */
export function search(text: Uint8Array, word: string, from = 0): number {
  const first = word.charCodeAt(0);
  for (let at = from; at + word.length <= text.length; at++) {
    if (text[at] === first && startsWith(text, word, at)) return at;
  }
  return -1;
}
