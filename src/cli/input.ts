// What the command reads. The path `-` is standard input.
import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import { withScratch } from '../formats/scratch.js';
import { startsLikeAgeFile } from '../keys/age.js';
import { toAscii } from '../keys/text.js';
import { failure } from './report.js';

const [STDIN, STDOUT] = [0, 1];
const PIECE_BYTES = 1 << 20;

function checkReadable(stats: fs.BigIntStats): void {
  // As standard input, Node would present a directory as empty.
  if (stats.isDirectory()) throw new Error('it is a directory');
  const output = fs.fstatSync(STDOUT, { bigint: true });
  if (!stats.isFile() || !stats.ino || stats.ino !== output.ino || stats.dev !== output.dev) return;
  const loss = stats.size ? '' : ', and the shell has already emptied it';
  throw new Error(`the output is redirected to the same file${loss}; -o never harms a file`);
}

export class Input {
  readonly name: string;
  /** Only a regular file has one. */
  readonly size: number | undefined;
  readonly #path: string;
  #source: AsyncIterator<Buffer> | undefined;
  readonly #ahead: Buffer[] = [];

  /** Fails at once if there is nothing to read, before a passphrase is asked for. */
  constructor(path: string) {
    this.#path = path;
    this.name = path === '-' ? 'standard input' : path;
    try {
      const big = { bigint: true } as const;
      const stats = path === '-' ? fs.fstatSync(STDIN, big) : fs.statSync(path, big);
      checkReadable(stats);
      this.size = stats.isFile() ? Number(stats.size) : undefined;
    } catch (error) {
      throw failure(`read ${this.name}`, error);
    }
  }

  get isTerminal(): boolean {
    return this.#path === '-' && isatty(STDIN);
  }

  #open(): Readable {
    const highWaterMark = PIECE_BYTES;
    if (this.#path !== '-') return fs.createReadStream(this.#path, { highWaterMark });
    if (this.size === undefined) return process.stdin;
    return fs.createReadStream('', { fd: STDIN, autoClose: false, highWaterMark });
  }

  async #next(): Promise<Buffer | undefined> {
    try {
      this.#source ??= this.#open()[Symbol.asyncIterator]();
      return (await this.#source.next()).value;
    } catch (error) {
      throw failure(`read ${this.name}`, error);
    }
  }

  /** Waits for the first megabyte or the end, and gives the first bytes, which stay to be read. */
  async peek(): Promise<Uint8Array> {
    let length = this.#ahead.reduce((sum, piece) => sum + piece.length, 0);
    while (length < PIECE_BYTES) {
      const piece = await this.#next();
      if (!piece) break;
      this.#ahead.push(piece);
      length += piece.length;
    }
    return Buffer.concat(this.#ahead, Math.min(length, 256));
  }

  /** Each piece is the caller's to keep or free. */
  async *pieces(): AsyncGenerator<Buffer> {
    try {
      yield* this.#ahead.splice(0);
      for (let piece = await this.#next(); piece; piece = await this.#next()) yield piece;
    } finally {
      await this.#source?.return?.();
    }
  }

  /** Gives `undefined` as soon as the input is known to be over `limit` bytes. */
  async readUpTo(limit: number): Promise<Buffer | undefined> {
    if ((this.size ?? 0) > limit) return undefined;
    const pieces: Buffer[] = [];
    let length = 0;
    for await (const piece of this.pieces()) {
      length += piece.length;
      if (length > limit) return undefined;
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  }

  async isAgeFile(): Promise<boolean> {
    const start = await this.peek();
    return withScratch((scratch) => startsLikeAgeFile(toAscii(start, scratch)));
  }
}
