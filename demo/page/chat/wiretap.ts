export interface Frame {
  /** Counts both directions, from 1. */
  number: number;
  from: 'browser' | 'server';
  bytes: Uint8Array;
  /** A credit or a ping, which carries no message. */
  isControl: boolean;
  tampered?: { index: number; original: number };
}

/** The wire view shows this many bytes of a frame, and tampering stays within them. */
export const SHOWN_BYTES = 24;
/** A record's type byte and its tag. */
const RECORD_OVERHEAD = 17;
const OPENING_FRAMES = 3;
/** The server's control records are shorter than this, and its notices longer. */
const SHORTEST_NOTICE = 48;

function flipOneBit(bytes: Uint8Array): Frame['tampered'] {
  const index = Math.floor(Math.random() * SHOWN_BYTES);
  const original = bytes[index] ?? 0;
  bytes[index] = original ^ 1;
  return { index, original };
}

/** A WebSocket with someone on the line, who sees each frame and can change one. */
export class TappedSocket extends WebSocket {
  tamperWithNextReply = false;
  tampered: Frame | undefined;
  readonly #observe: (frame: Frame) => void;
  /** The lengths of the frames that will carry this browser's messages. */
  readonly #expected: number[] = [];
  #frames = 0;

  constructor(url: string, observe: (frame: Frame) => void) {
    super(url);
    this.#observe = observe;
    this.binaryType = 'arraybuffer';
    // Listeners run in order, so the channel's will see what this one leaves in the buffer.
    this.addEventListener('message', ({ data }) => {
      const frame = this.#frame('server', new Uint8Array(data), data.byteLength < SHORTEST_NOTICE);
      if (this.tamperWithNextReply && !frame.isControl) {
        this.tamperWithNextReply = false;
        frame.tampered = flipOneBit(frame.bytes);
        this.tampered = frame;
      }
      observe(frame);
    });
  }

  #frame(from: Frame['from'], bytes: Uint8Array, isControl: boolean): Frame {
    const number = ++this.#frames;
    return { number, from, bytes, isControl: isControl && number > OPENING_FRAMES };
  }

  /** Says that a message of this many bytes is about to be sent. */
  expectMessage(length: number): void {
    this.#expected.push(length + RECORD_OVERHEAD);
  }

  override send(bytes: Uint8Array<ArrayBuffer>): void {
    const isMessage = bytes.length === this.#expected[0];
    if (isMessage) this.#expected.shift();
    this.#observe(this.#frame('browser', bytes, !isMessage));
    super.send(bytes);
  }
}
