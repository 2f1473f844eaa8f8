import { asBytes } from '../base/bytes.js';
import { describeType, KemError } from '../base/errors.js';
import { discard } from '../base/platform/discard.js';
import { MAX_FRAME_BYTES } from './cipher-state.js';
import { Fifo, holdingCost } from './fifo.js';
import { openTransport } from './transports/select.js';
import { type HangUp, HIGH_WATER_BYTES, type Transport } from './transports/transport.js';
import { Condition, defer, nextTask } from './waiting.js';

/** While the sides take turns, an honest peer has one frame under way. */
const HANDSHAKE_BACKLOG_BYTES = 64 << 10;
/** Frames may come in a burst, faster than WebCrypto opens them. */
const BACKLOG_SLACK_BYTES = 8 << 20;
/** A standard socket has no event for draining, so it is polled ever more slowly, up to this. */
const LONGEST_POLL_MS = 64;
/** A sender that never has to wait would otherwise starve the event loop. */
const FRAMES_PER_TASK = 256;

export function connectionLost(message: string, cause?: unknown, refused = false): KemError {
  const error = new KemError('ERR_CONNECTION_LOST', message, cause ? { cause } : undefined);
  return Object.assign(error, { refused });
}

/** A view keeps its whole buffer alive, and a transport may cut tiny frames from large reads. */
function compact(frame: Uint8Array): Uint8Array {
  return frame.buffer.byteLength > frame.length ? frame.slice() : frame;
}

/** Turns a transport's events into frames that are awaited in order, and bounds those that wait. */
export class Link {
  /** Why no more frames will come. Those that came before it can still be received. */
  ending: KemError | undefined;
  hangUp: HangUp | undefined;
  bytesSent = 0;
  /** Counts all that the peer has sent: frames, pings and pongs. */
  timesHeard = 0;
  onPong: ((mark: number) => void) | undefined;
  readonly #transport: Transport;
  readonly #frames = new Fifo<Uint8Array>();
  readonly #readable = new Condition();
  readonly #writable = new Condition();
  readonly #ended = defer<KemError>();
  #backlog = 0;
  #backlogLimit = HANDSHAKE_BACKLOG_BYTES;
  #paused = false;
  #closing = false;
  #released = false;
  #framesSent = 0;

  /** Listens from this moment on, so that no frame is missed. */
  constructor(transport: unknown) {
    this.#transport = openTransport(transport, {
      frame: (data) => {
        if (!this.ending && !this.#released) this.#enqueue(data);
      },
      writable: this.#writable.notify,
      heard: (mark) => {
        this.timesHeard++;
        if (mark) this.onPong?.(mark);
      },
      end: (how, what, cause) => {
        if (this.ending || this.#released) return;
        this.hangUp = how;
        this.#end(connectionLost(`The connection ${what}`, cause));
      },
    });
  }

  /** Resolves with `ending`. */
  get ended(): Promise<KemError> {
    return this.#ended.promise;
  }

  get canPause(): boolean {
    return Boolean(this.#transport.pause);
  }

  get canPing(): boolean {
    return Boolean(this.#transport.ping);
  }

  get isPaused(): boolean {
    return this.#paused;
  }

  /** The bytes that have left this process. */
  get bytesOut(): number {
    return this.bytesSent - this.#transport.bufferedAmount;
  }

  /** Ends the taking of turns: the peer may now send `bytes` without waiting. */
  allowBacklog(bytes: number): void {
    this.#backlogLimit = bytes + BACKLOG_SLACK_BYTES;
  }

  async receive(): Promise<Uint8Array> {
    for (;;) {
      const frame = this.#frames.shift();
      if (frame) {
        this.#backlog -= holdingCost(frame.length);
        if (this.#backlog === 0) this.#resume();
        return frame;
      }
      if (this.ending) throw this.ending;
      await this.#readable.wait();
    }
  }

  /** Frees a received frame that is done with. */
  discard(frame: Uint8Array): void {
    if (this.#transport.ownsFrames) discard(frame);
  }

  /** Waits for the transport to open, writes, calls `written`, and waits until it can take more. */
  async send(frame: Uint8Array, written?: () => void): Promise<void> {
    const transport = this.#transport;
    // A socket that is closing says why in an event that is still to come.
    while (!transport.isOpen && !this.ending) await this.#writable.wait();
    if (this.ending) throw this.ending;
    this.bytesSent += frame.length;
    try {
      transport.write(frame);
    } catch (cause) {
      throw this.#end(connectionLost('The connection refused to send', cause));
    }
    written?.();
    if (++this.#framesSent % FRAMES_PER_TASK === 0) await nextTask();
    for (let delay = 1; transport.bufferedAmount > HIGH_WATER_BYTES; delay *= 2) {
      const poll = setTimeout(this.#writable.notify, Math.min(delay, LONGEST_POLL_MS));
      if (!this.ending) await this.#writable.wait();
      clearTimeout(poll);
      if (this.ending) throw this.ending;
    }
  }

  ping(mark?: number): void {
    if (this.#transport.isOpen) this.#attempt((transport) => transport.ping?.(mark));
  }

  /** Hangs up after what was sent. `hangUp` will show whether the peer does the same. */
  close(): void {
    if (this.#closing) return;
    this.#closing = true;
    this.#attempt((transport) => transport.close());
  }

  /** Closes, and lets go of the transport. Pending and later calls throw `error`. */
  release(error: KemError): void {
    this.#letGo(error);
    this.close();
    this.#attempt((transport) => transport.release?.());
  }

  /** Drops the connection without waiting for the peer. Pending and later calls throw `error`. */
  abort(error: KemError, how: 'failed' | 'dropped'): void {
    if (this.#released) return;
    this.#letGo(error);
    this.#attempt((transport) => transport.abort(how));
  }

  #letGo(error: KemError): void {
    this.#released = true;
    this.ending = error;
    this.#end(error);
    this.#frames.clear();
    this.#resume();
  }

  #attempt(call: (transport: Transport) => void): void {
    try {
      call(this.#transport);
    } catch {
      // A broken transport shows in its events or as a timeout, and must not hide another outcome.
    }
  }

  #resume(): void {
    if (!this.#paused) return;
    this.#paused = false;
    this.#transport.resume?.();
  }

  #end(reason: KemError): KemError {
    this.ending ??= reason;
    this.#ended.resolve(this.ending);
    this.#readable.notify();
    this.#writable.notify();
    return this.ending;
  }

  #enqueue(data: unknown): void {
    const frame = asBytes(data);
    this.timesHeard++;
    if (!frame || frame.length > MAX_FRAME_BYTES) {
      const got = frame ? `${frame.length} bytes` : describeType(data);
      const message = `Expected a binary frame of at most ${MAX_FRAME_BYTES} bytes, got ${got}`;
      this.#end(new KemError('ERR_PROTOCOL', message));
    } else if (this.#backlog > this.#backlogLimit && !this.#paused) {
      // A paused transport delivers only the rest of what it has read.
      const message = `The peer sends faster than its data is handled: ${this.#backlog} bytes wait`;
      this.#end(new KemError('ERR_BUFFER_FULL', message));
    } else {
      this.#frames.push(compact(frame));
      this.#backlog += holdingCost(frame.length);
      this.#readable.notify();
      if (this.#backlog > HIGH_WATER_BYTES && this.canPause && !this.#paused) {
        this.#paused = true;
        this.#transport.pause?.();
      }
    }
  }
}
