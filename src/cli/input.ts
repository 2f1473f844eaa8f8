// What the command reads. The path `-` is standard input.
import fs from 'node:fs';
import { isatty } from 'node:tty';
import { promisify } from 'node:util';
import { discard } from '../base/platform/discard.js';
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

const read = promisify(fs.read);

/**
 * Fills one buffer while the caller uses the other. A new buffer for each piece would cost more in
 * page faults than the cipher does.
 */
async function* readFile(path: string): AsyncGenerator<Buffer> {
  const descriptor = path === '-' ? STDIN : await promisify(fs.open)(path, 'r');
  const fill = (buffer: Buffer) => read(descriptor, buffer, 0, buffer.length, null);
  let spare: Buffer = Buffer.alloc(PIECE_BYTES);
  for (let reading = fill(Buffer.alloc(PIECE_BYTES)); ; ) {
    const { buffer, bytesRead } = await reading;
    if (bytesRead === 0) break;
    reading = fill(spare);
    // A failure is reported in its turn, when it is awaited.
    reading.catch(() => {});
    yield buffer.subarray(0, bytesRead);
    spare = buffer;
  }
  if (descriptor !== STDIN) fs.closeSync(descriptor);
}

/** A pipe or a terminal may be in a mode that only a stream can wait on. */
async function* readStdin(): AsyncGenerator<Buffer> {
  for await (const piece of process.stdin) {
    yield piece;
    discard(piece);
  }
}

export class Input {
  readonly name: string;
  /** Only a regular file has one. */
  readonly size: number | undefined;
  readonly isTerminal: boolean;
  readonly #source: AsyncIterator<Buffer>;
  readonly #ahead: Buffer[] = [];

  /** Fails at once if there is nothing to read, before a passphrase is asked for. */
  constructor(path: string) {
    this.isTerminal = path === '-' && isatty(STDIN);
    this.name = path === '-' ? 'standard input' : path;
    try {
      const big = { bigint: true } as const;
      const stats = path === '-' ? fs.fstatSync(STDIN, big) : fs.statSync(path, big);
      checkReadable(stats);
      this.size = stats.isFile() ? Number(stats.size) : undefined;
    } catch (error) {
      throw failure(`read ${this.name}`, error);
    }
    this.#source = path === '-' && this.size === undefined ? readStdin() : readFile(path);
  }

  async #next(): Promise<Buffer | undefined> {
    try {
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
      this.#ahead.push(Buffer.from(piece));
      length += piece.length;
    }
    return Buffer.concat(this.#ahead, Math.min(length, 256));
  }

  /** A piece lasts only until the next is asked for. */
  async *pieces(): AsyncGenerator<Buffer> {
    yield* this.#ahead.splice(0);
    for (let piece = await this.#next(); piece; piece = await this.#next()) yield piece;
  }

  /** Gives `undefined` as soon as the input is known to be over `limit` bytes. */
  async readUpTo(limit: number): Promise<Buffer | undefined> {
    if ((this.size ?? 0) > limit) return undefined;
    const pieces: Buffer[] = [];
    let length = 0;
    for await (const piece of this.pieces()) {
      length += piece.length;
      if (length > limit) return undefined;
      pieces.push(Buffer.from(piece));
    }
    return Buffer.concat(pieces);
  }

  async isAgeFile(): Promise<boolean> {
    const start = await this.peek();
    return withScratch((scratch) => startsLikeAgeFile(toAscii(start, scratch)));
  }
}
