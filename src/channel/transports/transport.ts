// The interface between a link and whatever carries its frames.

/**
 * How a transport ended: the peer closed it in order, the peer hung up to mark a failure, or
 * anything else. None of this is authenticated.
 */
export type HangUp = 'orderly' | 'failed' | 'dropped';

export interface TransportEvents {
  /** A frame came. The link checks that it is bytes. */
  frame(data: unknown): void;
  /** The transport has opened, or got some data out. */
  writable(): void;
  /** A ping or pong came. A pong repeats the mark of the ping that it answers. */
  heard(mark?: number): void;
  /** No more frames will come. `what` follows "The connection". Only the first call counts. */
  end(how: HangUp, what: string, cause?: unknown): void;
}

/** Carries whole frames, in order. It reports its events from its creation on. */
export interface Transport {
  readonly isOpen: boolean;
  /** Bytes that were written and are still in this process. */
  readonly bufferedAmount: number;
  /** Whether nothing else can have kept a frame that came. */
  readonly ownsFrames: boolean;
  /** The transport may keep `frame`. */
  write(frame: Uint8Array): void;
  /** Hangs up after what was written, and goes on reporting until the peer has done so too. */
  close(): void;
  /** Hangs up at once. `failed` tells the peer that this is no mere loss of the connection. */
  abort(how: 'failed' | 'dropped'): void;
  /** Follows `close` once its outcome no longer matters. The transport must then end by itself. */
  release?(): void;
  pause?(): void;
  resume?(): void;
  /** Shows that this side is alive. Given a mark, the peer answers once it has read this far. */
  ping?(mark?: number): void;
}

/** A sender waits while its transport holds more than this. */
export const HIGH_WATER_BYTES = 1 << 20;

export const NORMAL_CLOSURE = 1000;
/** One code for every failure, so that it tells an attacker nothing. Browsers allow 3000 to 4999. */
export const FAILURE_CLOSURE = 4000;

export function failedWith(error: unknown): string {
  return `failed (${(error as Error | undefined)?.message || 'no reason given'})`;
}
