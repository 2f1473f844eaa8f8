// age's ASCII armor, which is strict PEM. It holds only ciphertext, so the platform's base64 will do.
import type { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import { asString } from '../formats/ascii.js';
import { malformed } from '../formats/malformed.js';
import { notAgeFile } from './header.js';

const BEGIN = '-----BEGIN AGE ENCRYPTED FILE-----';
const END = '-----END AGE ENCRYPTED FILE-----';
const COLUMNS = 64;
const LINE_BYTES = 48;
/** Text is handled in pieces of this many lines, since a string cannot be as long as a file. */
const PIECE_LINES = 256;

/** A binary age file starts with a letter. */
export function startsLikeArmor(bytes: Uint8Array): boolean {
  return /[-\t\n\r ]/.test(asString(bytes.subarray(0, 1)));
}

/** The bytes of strings that have one in each character. */
function joinBytes(parts: readonly string[]): OwnedBytes {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) for (let i = 0; i < part.length; i++) bytes[at++] = part.charCodeAt(i);
  return bytes;
}

function* piecesOf(bytes: Uint8Array, length: number): Generator<string> {
  for (let at = 0; at < bytes.length; at += length) {
    yield Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + length));
  }
}

const toLines = (data: string): string => btoa(data).replace(/.{1,64}/g, '$&\n');

export class ArmorWriter {
  #isStarted = false;
  /** Less than a line. */
  #rest = '';

  push(bytes: Uint8Array, isLast: boolean): OwnedBytes {
    const parts = this.#isStarted ? [] : [`${BEGIN}\n`];
    this.#isStarted = true;
    for (const piece of piecesOf(bytes, PIECE_LINES * LINE_BYTES)) {
      const data = this.#rest + piece;
      const whole = data.length - (data.length % LINE_BYTES);
      parts.push(toLines(data.slice(0, whole)));
      this.#rest = data.slice(whole);
    }
    if (isLast) parts.push(`${toLines(this.#rest)}${END}\n`);
    return joinBytes(parts);
  }
}

function damaged(got: string): KemError {
  return malformed(`an armored age file, in unchanged lines of ${COLUMNS} characters`, got);
}

/** Allows CRLF, and white space before and after. Any other change is refused. */
export class ArmorReader {
  /** What comes next. Only the last line of data may be short or padded. */
  #expects: 'begin' | 'data' | 'end' | 'nothing' = 'begin';
  /** A line that is not yet complete. */
  #rest = '';

  push(bytes: Uint8Array, isLast: boolean): OwnedBytes {
    const parts = Array.from(piecesOf(bytes, PIECE_LINES * COLUMNS), (text) => this.#read(text));
    if (isLast && this.#expects === 'begin' && this.#rest !== BEGIN) throw notAgeFile(this.#rest);
    if (isLast && this.#expects !== 'nothing') throw damaged('one that is cut short');
    return joinBytes(parts);
  }

  #read(piece: string): string {
    let text = this.#rest + piece;
    if (this.#expects === 'begin') {
      text = text.replace(/^[\t\n\r ]+/, '');
      const [line] = /^-----BEGIN AGE ENCRYPTED FILE-----\r?\n/.exec(text) ?? [''];
      if (line) this.#expects = 'data';
      else if (text.length > BEGIN.length + 1) {
        throw text.startsWith(BEGIN) ? damaged('more on its first line') : notAgeFile(text);
      }
      text = text.slice(line.length);
    }
    let data = '';
    if (this.#expects === 'data') {
      const [lines = '', last = ''] =
        /^(?:[A-Za-z0-9+/]{64}\r?\n)*([A-Za-z0-9+/=]+\r?\n)?/.exec(text) ?? [];
      if (last && !isLastLine(last.trimEnd())) throw damaged('a line that is not such base64');
      data = atob(lines);
      text = text.slice(lines.length);
      if (last || text.startsWith('-')) this.#expects = 'end';
    }
    if (this.#expects === 'end' && text.startsWith(END)) {
      this.#expects = 'nothing';
      text = text.slice(END.length);
    }
    if (this.#expects === 'nothing') {
      if (/[^\t\n\r ]/.test(text)) throw damaged('more text after its END line');
      text = '';
    }
    if (this.#expects !== 'begin' && (text.length > COLUMNS + 1 || text.includes('\n'))) {
      throw damaged('a line that is empty, indented, too long or not base64');
    }
    this.#rest = text;
    return data;
  }
}

/** Whether a line is one that a writer could end its data with. */
function isLastLine(line: string): boolean {
  const isPadded = line.length % 4 === 0 && /^[^=]+={0,2}$/.test(line);
  return line.length <= COLUMNS && isPadded && btoa(atob(line)) === line;
}
