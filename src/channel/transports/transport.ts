// The interface between a link and whatever carries its frames.
import { asBytes } from '../../base/bytes.js';

/**
 * How a side hangs up: after a clean end, with a mark of failure, or as if the connection had been
 * lost. The mark is not authenticated, and serves only to show that a handshake was refused.
 */
export type HangUp = 'clean' | 'failed' | 'dropped';

export interface TransportEvents {
  /** A frame came. The link checks that it is bytes. */
  frame(data: unknown): void;
  /** More of a frame of this length came, but not yet all. */
  partOfFrame(length: number): void;
  /** The transport has opened, or got some data out. */
  writable(): void;
  /** No more frames will come. `what` follows "The connection". Only the first call counts. */
  end(what: string, details?: { cause?: unknown; isMarkedFailed?: boolean }): void;
}

/** Carries whole frames, in order. It reports its events from its creation on. */
export interface Transport {
  readonly isOpen: boolean;
  /** Bytes that were written and are still in this process. */
  readonly bufferedAmount: number;
  /** Whether nothing else can have kept a frame that came. */
  readonly ownsFrames: boolean;
  /** Whether a frame may be long on its way without any call of `partOfFrame`. */
  readonly hidesProgress: boolean;
  /** The transport may keep `frame`. */
  write(frame: Uint8Array): void;
  /** The last call. After a clean end, what was written is still delivered. */
  hangUp(how: HangUp): void;
}

/** A sender waits while its transport holds more than this. */
export const HIGH_WATER_BYTES = 1 << 20;

/** One code for every failure, so that it tells an attacker nothing. Browsers allow 3000 to 4999. */
export const CLOSE_CODES = { clean: 1000, failed: 4000, dropped: 1006 } as const;

/** Runs in a transport's event, so it must not throw, even for a buffer that was transferred. */
export function receivedBytes(data: unknown): Uint8Array | undefined {
  try {
    return asBytes(data);
  } catch {
    return undefined;
  }
}
