// Frames on a stream of bytes: each follows its length, as two big-endian bytes.
import { asBytes } from '../../base/bytes.js';
import type { Timer } from '../waiting.js';
import { failedWith, type Transport, type TransportEvents } from './transport.js';

const HEADER_BYTES = 2;
/** How long a stream that is done with may take to get its last bytes out, and to end. */
const LINGER_MS = { failure: 1000, close: 10_000 };

export interface StreamEvents {
  data(chunk: unknown): void;
  writable(): void;
  /** The peer has ended its direction. */
  end(): void;
  /** The stream is gone in both directions. */
  close(error?: unknown): void;
}

export interface ByteStream {
  buffered(): number;
  write(header: Uint8Array, frame: Uint8Array): void;
  /** Ends this direction, and calls back when all is out or never will be. */
  end(done: () => void): void;
  destroy(): void;
  pause(): void;
  resume(): void;
}

export class ByteStreamTransport implements Transport {
  readonly isOpen = true;
  readonly ownsFrames = true;
  readonly #stream: ByteStream;
  readonly #events: TransportEvents;
  readonly #header = new Uint8Array(HEADER_BYTES);
  /** The header or frame that is being gathered. */
  #piece = this.#header;
  #filled = 0;
  #sending: 'open' | 'ending' | 'ended' = 'open';
  #awaitsPeer = true;
  #isGone = false;
  #linger: Timer | undefined;

  constructor(open: (events: StreamEvents) => ByteStream, events: TransportEvents) {
    this.#events = events;
    this.#stream = open({
      data: (chunk) => this.#gather(chunk),
      writable: events.writable,
      end: () => {
        const isWhole = this.#piece === this.#header && this.#filled === 0;
        events.end(isWhole ? 'orderly' : 'dropped', 'ended');
        this.#awaitsPeer = false;
        if (this.#sending === 'ended') this.#stream.destroy();
      },
      close: (error) => {
        this.#isGone = true;
        clearTimeout(this.#linger);
        events.end('dropped', error ? failedWith(error) : 'closed', error);
      },
    });
  }

  get bufferedAmount(): number {
    return this.#stream.buffered();
  }

  write(frame: Uint8Array): void {
    this.#stream.write(Uint8Array.of(frame.length >> 8, frame.length), frame);
  }

  /** The stream is read to its end: closing a TCP socket with data unread can lose what it sent. */
  close(): void {
    if (this.#sending !== 'open' || this.#isGone) return;
    this.#sending = 'ending';
    this.#stream.end(() => {
      this.#sending = 'ended';
      if (!this.#awaitsPeer) this.#stream.destroy();
    });
  }

  abort(how: 'failed' | 'dropped'): void {
    this.#destroyAfter(LINGER_MS.failure);
    if (this.#isGone || this.#sending === 'ended') {
      this.#stream.destroy();
      return;
    }
    // No Noise message is empty, so an empty frame can mark a failure.
    if (how === 'failed' && this.#sending === 'open') this.write(new Uint8Array(0));
    this.#awaitsPeer = false;
    this.close();
  }

  release(): void {
    this.#destroyAfter(LINGER_MS.close);
  }

  pause(): void {
    this.#stream.pause();
  }

  resume(): void {
    this.#stream.resume();
  }

  #destroyAfter(delay: number): void {
    if (!this.#isGone) this.#linger = setTimeout(() => this.#stream.destroy(), delay);
  }

  #gather(chunk: unknown): void {
    const bytes = asBytes(chunk);
    if (!bytes) this.#events.frame(chunk);
    for (let at = 0; bytes && at < bytes.length; ) {
      const piece = this.#piece;
      const part = bytes.subarray(at, at + piece.length - this.#filled);
      piece.set(part, this.#filled);
      at += part.length;
      this.#filled += part.length;
      if (this.#filled < piece.length) return;
      this.#filled = 0;
      if (piece === this.#header) {
        const length = new DataView(piece.buffer).getUint16(0);
        if (length > 0) this.#piece = new Uint8Array(length);
        else this.#events.end('failed', 'was given up by the peer');
      } else {
        this.#piece = this.#header;
        this.#events.frame(piece);
      }
    }
  }
}
