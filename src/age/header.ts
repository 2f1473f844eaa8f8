// The text that starts an age file (c2sp.org/age): a stanza for each recipient, and then a MAC.
import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import { asString, fromString } from '../formats/ascii.js';
import { decodeBase64, encodeBase64 } from '../formats/base64.js';
import { malformed } from '../formats/malformed.js';
import { withScratch } from '../formats/scratch.js';

/** Each stanza may cost a decapsulation for each key, so a stranger must not choose how many. */
export const MAX_STANZAS = 1024;
const MAX_HEADER_BYTES = 4 << 20;

const VERSION_LINE = 'age-encryption.org/v1\n';
const LINE_FEED = 0x0a;
const COLUMNS = 64;
export const MAC_BYTES = 32;
/** The payload starts with this many random bytes. */
export const FILE_NONCE_BYTES = 16;

export interface Stanza {
  /** The first is the stanza's type. */
  readonly words: readonly string[];
  readonly body: Uint8Array;
}

export interface Header {
  readonly stanzas: readonly Stanza[];
  /** The text that the MAC covers. */
  readonly signed: string;
  readonly mac: Uint8Array;
  readonly nonce: Uint8Array;
}

const toBytes = (text: string) => withScratch((scratch) => fromString(text, scratch).slice());

export const toBase64 = (bytes: Uint8Array): string =>
  withScratch((scratch) => asString(encodeBase64(bytes, 'unpadded', scratch)));

export const fromBase64 = (text: string): Uint8Array | undefined =>
  withScratch((scratch) => decodeBase64(fromString(text, scratch), 'unpadded', scratch)?.slice());

/** Names what came in place of an age file, without repeating it, since it could be a key. */
export function notAgeFile(start: string): KemError {
  const causes: [RegExp, string][] = [
    [/^$/, 'no bytes'],
    [/^age-encryption.org\/v1\r/, 'one whose line ends were changed to CRLF; copy it as binary'],
    [/^age-encryption.org\//, 'one of a version other than v1'],
    [/^(\xff|\xfe|a\0|-\0)/, 'what may be UTF-16 text, as Windows PowerShell’s ">" writes'],
    [/^\xef/, 'text that starts with a byte order mark; save it without one'],
    [/^(age1|AGE-|#|-----BEGIN P)/, 'what looks like a key'],
  ];
  return malformed('an age file', causes.find(([sign]) => sign.test(start))?.[1] ?? 'other data');
}

/** The header up to its MAC. Each body here is shorter than a line. */
export function signedText(stanzas: readonly Stanza[]): string {
  const lines = stanzas.map(({ words, body }) => `-> ${words.join(' ')}\n${toBase64(body)}\n`);
  return `${VERSION_LINE}${lines.join('')}---`;
}

export function writeHeader({ signed, mac, nonce }: Omit<Header, 'stanzas'>): OwnedBytes {
  return toBytes(`${signed} ${toBase64(mac)}\n${asString(nonce)}`);
}

/** Reads a header and the nonce after it, from pieces of any size. */
export class HeaderReader {
  readonly #stanzas: Stanza[] = [];
  /** The lines that are complete, and the one that is not. */
  #text = '';
  #line = '';
  /** The stanza whose body is being read. */
  #open: { words: string[]; digits: string } | undefined;
  #mac: Uint8Array | undefined;

  /** Gives the header once it is complete, with the part of `bytes` that follows it. */
  push(bytes: Uint8Array): [header: Header, rest: Uint8Array] | undefined {
    let at = 0;
    while (!this.#mac && at < bytes.length) {
      const room = this.#text ? MAX_HEADER_BYTES - this.#text.length : VERSION_LINE.length;
      const allowed = bytes.subarray(at, at + room - this.#line.length);
      const length = allowed.indexOf(LINE_FEED) + 1;
      const isFull = this.#line.length + allowed.length === room;
      if (this.#text && isFull && !length) throw tooLarge(`${MAX_HEADER_BYTES >> 20} MiB`);
      this.#line += asString(allowed.subarray(0, length || undefined));
      at += length || allowed.length;
      if (length || isFull) this.#endLine();
    }
    if (!this.#mac) return undefined;
    const end = at + FILE_NONCE_BYTES - this.#line.length;
    this.#line += asString(bytes.subarray(at, end));
    if (end > bytes.length) return undefined;
    const nonce = toBytes(this.#line);
    const header = { stanzas: this.#stanzas, signed: this.#text, mac: this.#mac, nonce };
    return [header, bytes.subarray(end)];
  }

  /** The error for an input that ends here. */
  unfinished(): KemError {
    const isStarted = this.#text || (this.#line && VERSION_LINE.startsWith(this.#line));
    if (!isStarted) return notAgeFile(this.#line);
    return malformed('a whole age file', 'one that is cut short in its header');
  }

  #endLine(): void {
    const whole = this.#line;
    const line = whole.slice(0, -1);
    this.#line = '';
    if (!this.#text) {
      if (whole !== VERSION_LINE) throw notAgeFile(whole);
    } else if (this.#open) {
      this.#addToBody(this.#open, line);
    } else if (line.startsWith('--- ') && this.#stanzas.length > 0) {
      this.#mac = fromBase64(line.slice(4));
      if (this.#mac?.length !== MAC_BYTES) throw damaged('MAC');
      this.#text += '---';
      return;
    } else {
      if (!/^-> [ -~]+$/.test(line) || / ( |$)/.test(line)) throw damaged('stanza');
      if (this.#stanzas.length === MAX_STANZAS) throw tooLarge(`${MAX_STANZAS} recipients`);
      // No stanza that we open has three words, so further ones need not be kept.
      this.#open = { words: line.slice(3).split(' ', 3), digits: '' };
    }
    this.#text += whole;
  }

  #addToBody(stanza: { words: string[]; digits: string }, line: string): void {
    if (line.length > COLUMNS) throw damaged('stanza');
    stanza.digits += line;
    if (line.length === COLUMNS) return;
    const body = fromBase64(stanza.digits);
    if (!body) throw damaged('stanza');
    this.#stanzas.push({ words: stanza.words, body });
    this.#open = undefined;
  }
}

export function damaged(part: string): KemError {
  return malformed('a well-formed age header', `a damaged ${part}`);
}

function tooLarge(limit: string): KemError {
  return new KemError(
    'ERR_INPUT_TOO_LARGE',
    `Expected an age header of at most ${limit}, got more`,
  );
}
