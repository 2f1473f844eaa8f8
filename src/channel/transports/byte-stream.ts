// Frames on a stream of bytes: each follows its length, as two big-endian bytes.
import type { Timer } from '../waiting.js';
import { type HangUp, receivedBytes, type Transport, type TransportEvents } from './transport.js';

const HEADER_BYTES = 2;
/** How long a stream that is done with may take to get its last bytes out, and to end. */
const LINGER_MS = { clean: 10_000, failed: 1000, dropped: 1000 };

export interface StreamEvents {
  data(chunk: unknown): void;
  /** The peer has ended its direction. */
  end(): void;
  /** The stream is gone in both directions. */
  close(error?: unknown): void;
}

export interface ByteStream {
  write(header: Uint8Array, frame: Uint8Array, written: () => void): void;
  /** Ends this direction, and calls back when all is out or never will be. */
  end(done: () => void): void;
  destroy(): void;
}

export class ByteStreamTransport implements Transport {
  readonly isOpen = true;
  readonly ownsFrames = true;
  readonly hidesProgress = false;
  /** Counted here, since a stream in object mode counts chunks and not bytes. */
  bufferedAmount = 0;
  readonly #stream: ByteStream;
  readonly #events: TransportEvents;
  readonly #header = new Uint8Array(HEADER_BYTES);
  /** The header or frame that is being gathered. */
  #piece = this.#header;
  #filled = 0;
  #openDirections = 2;
  #isGone = false;
  #linger: Timer | undefined;

  constructor(open: (events: StreamEvents) => ByteStream, events: TransportEvents) {
    this.#events = events;
    this.#stream = open({
      data: (chunk) => this.#gather(chunk),
      end: () => {
        events.end('ended');
        this.#endDirection();
      },
      close: (error) => {
        this.#isGone = true;
        clearTimeout(this.#linger);
        events.end(error ? 'failed' : 'closed', { cause: error });
      },
    });
  }

  write(frame: Uint8Array): void {
    const { length } = frame;
    this.bufferedAmount += length;
    this.#stream.write(Uint8Array.of(length >> 8, length), frame, () => {
      this.bufferedAmount -= length;
      this.#events.writable();
    });
  }

  hangUp(how: HangUp): void {
    const destroy = (): void => this.#stream.destroy();
    if (this.#isGone) return void destroy();
    this.#linger = setTimeout(destroy, LINGER_MS[how]);
    // No Noise message is empty, so an empty frame can mark a failure.
    if (how === 'failed') this.write(new Uint8Array(0));
    // A clean end waits for the peer's: closing a TCP socket with data unread can lose what it sent.
    this.#stream.end(how === 'clean' ? () => this.#endDirection() : destroy);
  }

  #endDirection(): void {
    if (--this.#openDirections === 0) this.#stream.destroy();
  }

  #gather(chunk: unknown): void {
    const bytes = receivedBytes(chunk);
    if (!bytes) this.#events.frame(chunk);
    for (let at = 0; bytes && at < bytes.length; ) {
      const piece = this.#piece;
      const part = bytes.subarray(at, at + piece.length - this.#filled);
      piece.set(part, this.#filled);
      at += part.length;
      this.#filled += part.length;
      if (this.#filled < piece.length) {
        this.#events.partOfFrame(piece.length);
      } else if (piece === this.#header) {
        this.#filled = 0;
        const length = new DataView(piece.buffer).getUint16(0);
        if (length > 0) this.#piece = new Uint8Array(length);
        else this.#events.end('was given up by the peer', { isMarkedFailed: true });
      } else {
        this.#filled = 0;
        this.#piece = this.#header;
        this.#events.frame(piece);
      }
    }
  }
}
