export interface Frame {
  /** Counts both directions, from 1. */
  number: number;
  from: 'browser' | 'server';
  bytes: Uint8Array;
  tampered?: { index: number; original: number };
}

/** The wire view shows this many bytes of a frame, and tampering stays within them. */
export const SHOWN_BYTES = 24;

function flipOneBit(bytes: Uint8Array): Frame['tampered'] {
  const index = Math.floor(Math.random() * Math.min(bytes.length, SHOWN_BYTES));
  const original = bytes[index] ?? 0;
  bytes[index] = original ^ 1;
  return { index, original };
}

/** A WebSocket with someone on the line, who sees each frame and can change one. */
export class TappedSocket extends WebSocket {
  tamperWithNextReply = false;
  hasOpened = false;
  closeCode: number | undefined;
  readonly #observe: (frame: Frame) => void;
  #frames = 0;

  constructor(url: string, observe: (frame: Frame) => void) {
    super(url);
    this.#observe = observe;
    this.binaryType = 'arraybuffer';
    this.addEventListener('open', () => {
      this.hasOpened = true;
    });
    this.addEventListener('close', ({ code }) => {
      this.closeCode = code;
    });
    // Listeners run in order, so the channel's will see what this one leaves in the buffer.
    this.addEventListener('message', ({ data }) => {
      const bytes = new Uint8Array(data);
      const tampered = this.tamperWithNextReply ? flipOneBit(bytes) : undefined;
      this.tamperWithNextReply = false;
      observe({ number: ++this.#frames, from: 'server', bytes, tampered });
    });
  }

  override send(bytes: Uint8Array<ArrayBuffer>): void {
    this.#observe({ number: ++this.#frames, from: 'browser', bytes });
    super.send(bytes);
  }
}
