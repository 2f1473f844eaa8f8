// Takes out of a text all that depends on how it was saved: escapes, comments and white space.
import { asString } from '../formats/ascii.js';
import type { Scratch } from '../formats/scratch.js';
import { isAlphanumeric, startsWith } from './text.js';

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const APOSTROPHE = 0x27;
const SEMICOLON = 0x3b;
const BACKSLASH = 0x5c;

/** A double quote becomes this code, plus the number of times that it was escaped. */
export const QUOTE = 0x80;

/** What age-keygen writes before an identity, when the file has lost its newlines. */
const KEYGEN_COMMENTS = /^(# created: \S+\s*)?# public key: age1[a-z\d]+\s*$/;

export interface Squeezed {
  /** Each reader zeroes what it has listed, so that no other lists it again. */
  readonly codes: Uint8Array;
  /** Is 1 where white space or a comment stood before that code. */
  readonly gaps: Uint8Array;
}

/** Reads the character at `start`, however often it was escaped. Gives its code and its end. */
function readCharacter(text: Uint8Array, start: number): [number, number] {
  let end = start;
  while (text[end] === BACKSLASH) end++;
  let backslashes = end - start;
  let code = text[end++] ?? SPACE;
  if (backslashes > 0) {
    const letter = String.fromCharCode(code);
    if ('nrt'.includes(letter)) return [letter === 't' ? SPACE : NEWLINE, end];
    // Some JSON writers spell "+", "=" and the quote this way.
    const digits = letter === 'u' ? asString(text.subarray(end, end + 4)) : '';
    if (/^[\da-f]{4}$/i.test(digits)) {
      const unit = Number.parseInt(digits, 16);
      [code, end, backslashes] = [unit < 0x80 ? unit : SPACE, end + 4, 2 * backslashes - 1];
    }
  }
  if (code !== 0x22) return [code === RETURN ? NEWLINE : code, end];
  // Escaping n times puts 2^n - 1 backslashes before a quote. Any more stand for themselves.
  return [QUOTE + Math.log2((backslashes + 1) & ~backslashes), end];
}

const isLineBreak = (code?: number) => code === NEWLINE || code === RETURN;

/** The three characters are compared as one, since a line of base64 may start with slashes. */
function startsSlashComment(text: Uint8Array, at: number): boolean {
  return (((text[at] ?? 0) << 16) | ((text[at + 1] ?? 0) << 8) | (text[at + 2] ?? 0)) === 0x2f2f20;
}

/**
 * A comment starts with "#" outside a word, or with ";" or "// " at the start of a line. It runs to
 * the end of its line. If it is inside a quoted or escaped value, it ends with that value or at the
 * value's next `\n`, but the `\n` of a value that is inside the comment does not end it.
 */
export function squeeze(text: Uint8Array, scratch: Scratch): Squeezed {
  const codes = scratch.allocate(text.length);
  const gaps = scratch.allocate(text.length + 1);
  let last = text.length;
  while (last > 0 && (text[last - 1] as number) <= SPACE) last--;
  const hasLines = text.subarray(0, last).some(isLineBreak);
  const openQuotes: number[] = [];
  let comment: { start: number; depth: number; isWholeLine: boolean } | undefined;
  /** How the current line began, while it is still blank. */
  let blank: 'real' | 'escaped' | undefined = 'real';
  let length = 0;
  for (let at = 0, previous = SPACE; at < text.length; ) {
    const [code, end] = readCharacter(text, at);
    if (code === NEWLINE) {
      blank = isLineBreak(text[end - 1]) ? 'real' : 'escaped';
      if (blank === 'real') openQuotes.length = 0;
      const endsValueLine = comment?.depth === openQuotes.length && !comment.isWholeLine;
      if (blank === 'real' || endsValueLine) comment = undefined;
    } else if (code >= QUOTE || code === APOSTROPHE) {
      const depth = openQuotes.indexOf(code);
      if (depth >= 0) openQuotes.length = depth;
      else if (code >= QUOTE || !isAlphanumeric(previous)) openQuotes.push(code);
      if (comment && openQuotes.length < comment.depth) comment = undefined;
    } else if (comment) {
      if (comment.start >= 0 && startsWith(text, 'AGE-SECRET-KEY-', at)) {
        if (KEYGEN_COMMENTS.test(asString(text.subarray(comment.start, at)))) comment = undefined;
        else comment.start = -1;
      }
    } else if (
      code === HASH
        ? !isAlphanumeric(previous)
        : blank && (code === SEMICOLON || startsSlashComment(text, at))
    ) {
      comment = { start: at, depth: openQuotes.length, isWholeLine: hasLines && blank === 'real' };
    }
    if (code > SPACE) blank = undefined;
    if (code > SPACE && !comment) codes[length++] = code;
    else gaps[length] = 1;
    previous = code;
    at = end;
  }
  return { codes: codes.subarray(0, length), gaps };
}
