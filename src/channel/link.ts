import { asBytes } from '../bytes.js';
import { describeType, KemError } from '../errors.js';
import { unshared } from '../platform/primitives.js';
import { MAX_FRAME_BYTES } from './cipher-state.js';
import { Fifo, holdingCost } from './fifo.js';
import type { ChannelSocket } from './types.js';
import { Condition, defer, nextTask } from './waiting.js';

const CONNECTING = 0;
const OPEN = 1;
const CLOSED = 3;

const NORMAL_CLOSURE = 1000;
/** One code for every failure, so that it tells an attacker nothing. Browsers allow 3000 to 4999. */
const FAILURE_CLOSURE = 4000;

/** Sending waits while the socket holds more than this, and reading pauses while the link does. */
const HIGH_WATER_BYTES = 1 << 20;
/** A paused socket still delivers what it has read, which may be thousands of tiny frames. */
const BACKLOG_SLACK_BYTES = 8 << 20;
/** A standard socket has no event for draining, so it is polled ever more slowly, up to this. */
const LONGEST_POLL_MS = 64;
/** A sender that never has to wait would otherwise starve the event loop. */
const FRAMES_PER_TASK = 256;

/** What `ws` adds to the standard socket. */
interface Extras {
  send(data: Uint8Array, options: { compress: boolean }, written?: () => void): void;
  pause(): void;
  resume(): void;
  terminate(): void;
}

function checkSocket(socket: unknown): void {
  const shape = socket as Partial<ChannelSocket> | undefined;
  const methods = [shape?.send, shape?.close, shape?.addEventListener, shape?.removeEventListener];
  if (typeof shape?.readyState === 'number' && methods.every((m) => typeof m === 'function'))
    return;
  throw new KemError('ERR_INVALID_TYPE', `Expected a WebSocket, got ${describeType(socket)}`);
}

function lost(how: string, cause?: unknown): KemError {
  return new KemError('ERR_CONNECTION_LOST', `The socket ${how}`, cause ? { cause } : undefined);
}

/** Turns a WebSocket's events into frames that are awaited in order, with flow control. */
export class Link {
  /** Why no more frames will come. Those that came before it can still be received. */
  ending: KemError | undefined;
  /** How much may wait to be received. */
  backlogLimit = 0;
  readonly canPause: boolean;
  readonly #socket: ChannelSocket & Partial<Omit<Extras, 'send'>>;
  readonly #frames = new Fifo<Uint8Array>();
  readonly #readable = new Condition();
  readonly #writable = new Condition();
  readonly #ended = defer<KemError>();
  #backlog = 0;
  #paused = false;
  #released = false;
  #framesSent = 0;
  #bytesSent = 0;

  /** Listens from this moment on, so that no frame is missed. */
  constructor(socket: ChannelSocket) {
    checkSocket(socket);
    this.#socket = socket;
    this.canPause = Boolean(this.#socket.pause && this.#socket.resume);
    // `ws` would copy each Buffer to make an ArrayBuffer of it.
    if (socket.binaryType !== 'nodebuffer') socket.binaryType = 'arraybuffer';
    if (socket.readyState !== CLOSED) {
      for (const [type, listener] of this.#listeners) socket.addEventListener(type, listener);
    }
    if (socket.readyState > OPEN) this.#end(lost('was already closed'));
    else this.#socket.resume?.();
  }

  /** Resolves with `ending`. */
  get ended(): Promise<KemError> {
    return this.#ended.promise;
  }

  get hasSent(): boolean {
    return this.#framesSent > 0;
  }

  /** Grows whenever the socket gets data out. */
  get progress(): number {
    return this.#bytesSent - this.#socket.bufferedAmount;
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

  /** Waits for the socket to open, sends, and waits until it can take more. */
  async send(frame: Uint8Array): Promise<void> {
    const socket = this.#socket;
    // A socket that is closing says why in an event that is still to come.
    while (socket.readyState !== OPEN && !this.ending) await this.#writable.wait();
    if (this.ending) throw this.ending;
    this.#write(frame);
    if (++this.#framesSent % FRAMES_PER_TASK === 0) await nextTask();
    for (let delay = 1; socket.bufferedAmount > HIGH_WATER_BYTES; delay *= 2) {
      const poll = setTimeout(this.#writable.notify, Math.min(delay, LONGEST_POLL_MS));
      if (!this.ending) await this.#writable.wait();
      clearTimeout(poll);
      if (this.ending) throw this.ending;
    }
  }

  /** Closes the socket after what it still has to send. No call may be pending, or follow. */
  close(): void {
    this.#release(NORMAL_CLOSURE);
  }

  /** Drops the connection without waiting for the peer. Pending and later calls throw `error`. */
  abort(error: KemError): void {
    if (this.#released) return;
    this.ending = error;
    this.#end(error);
    this.#release(FAILURE_CLOSURE);
  }

  get #isLive(): boolean {
    return !this.ending && !this.#released;
  }

  #release(code: number): void {
    this.#released = true;
    this.#frames.clear();
    this.#resume();
    const socket = this.#socket;
    if (socket.readyState === CLOSED) return;
    try {
      if (socket.readyState === CONNECTING || socket.readyState === OPEN) socket.close(code);
      if (code === FAILURE_CLOSURE) socket.terminate?.();
    } catch {
      // The outcome is already decided, and a socket that cannot close must not hide it.
    }
  }

  #write(frame: Uint8Array): void {
    const socket = this.#socket;
    this.#bytesSent += frame.length;
    try {
      if (socket.terminate) {
        const mayFill = socket.bufferedAmount + MAX_FRAME_BYTES > HIGH_WATER_BYTES;
        const written = mayFill ? this.#writable.notify : undefined;
        (socket as Extras).send(frame, { compress: false }, written);
      } else {
        socket.send(unshared(frame));
      }
    } catch (cause) {
      throw this.#end(lost('refused to send', cause));
    }
  }

  #resume(): void {
    if (!this.#paused) return;
    this.#paused = false;
    this.#socket.resume?.();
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
    if (!frame || frame.length > MAX_FRAME_BYTES) {
      const got = frame ? `${frame.length} bytes` : describeType(data);
      const message = `Expected a binary WebSocket message of at most ${MAX_FRAME_BYTES} bytes, got ${got}`;
      this.#end(new KemError('ERR_PROTOCOL', message));
    } else if (this.#backlog > this.backlogLimit + BACKLOG_SLACK_BYTES) {
      const message = `The peer sends faster than its data is handled: ${this.#backlog} bytes wait`;
      this.#end(new KemError('ERR_BUFFER_FULL', message));
    } else {
      this.#frames.push(frame);
      this.#backlog += holdingCost(frame.length);
      this.#readable.notify();
      if (this.canPause && !this.#paused && this.#backlog > HIGH_WATER_BYTES) {
        this.#paused = true;
        this.#socket.pause?.();
      }
    }
  }

  /** They stay until the socket has closed, because `ws` throws an error that has no listener. */
  readonly #listeners = [
    ['open', this.#writable.notify],
    [
      'message',
      (event: unknown): void => {
        if (this.#isLive) this.#enqueue((event as { data: unknown }).data);
      },
    ],
    [
      'error',
      (event: unknown): void => {
        const { error } = (event ?? {}) as { error?: { message?: string } };
        if (this.#isLive) this.#end(lost(`failed (${error?.message || 'no reason given'})`, error));
      },
    ],
    [
      'close',
      (event: unknown): void => {
        const { code } = (event ?? {}) as { code?: number };
        for (const [type, listener] of this.#listeners) {
          this.#socket.removeEventListener(type, listener);
        }
        if (this.#isLive) this.#end(lost(`closed (code ${code}) with no authenticated close`));
      },
    ],
  ] as const;
}
