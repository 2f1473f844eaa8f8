import { describeType, KemError } from '../base/errors.js';
import { discard } from '../base/platform/discard.js';
import { type Ciphers, MAX_FRAME_BYTES } from './cipher-state.js';
import { Fifo, holdingCost } from './fifo.js';
import { openTransport } from './transports/select.js';
import {
  type HangUp,
  HIGH_WATER_BYTES,
  receivedBytes,
  type Transport,
} from './transports/transport.js';
import { Condition, defer, nextTask } from './waiting.js';

/** A standard socket has no event for draining, so it is polled ever more slowly, up to this. */
const LONGEST_POLL_MS = 64;
/** A sender that never has to wait would otherwise starve the event loop. */
const FRAMES_PER_TASK = 256;

export function connectionLost(message: string, cause?: unknown, refused = false): KemError {
  const error = new KemError('ERR_CONNECTION_LOST', message, cause ? { cause } : undefined);
  return Object.assign(error, { refused });
}

/** Anything uncoded comes from the platform or from a `Kem` that is not ours. */
export function asKemError(cause: unknown): KemError {
  if (cause instanceof KemError) return cause;
  const reason = cause instanceof Error ? cause.message : 'an unknown error';
  return connectionLost(`The channel failed with ${reason}`, cause);
}

/** Turns a transport's events into frames and records that are awaited in order, and bounds those that wait. */
export class Link {
  /** Why no more frames will come. Those that came before it can still be received. */
  ending: KemError | undefined;
  readonly ended = defer<KemError>();
  isMarkedFailed = false;
  /** Set when the handshake ends. From then on, frames are records. */
  ciphers: Ciphers | undefined;
  /** How much may wait to be received. While the sides take turns, that is one frame. */
  backlogLimit = 64 << 10;
  onPartOfFrame: ((length: number) => void) | undefined;
  readonly transport: Transport;
  #frames = new Fifo<Uint8Array>();
  readonly #readable = new Condition();
  readonly #writable = new Condition();
  #backlog = 0;
  #hasHungUp = false;
  #framesSent = 0;

  /** Listens from this moment on, so that no frame is missed. */
  constructor(transport: unknown) {
    this.transport = openTransport(transport, {
      frame: (data) => this.ending || this.#enqueue(data),
      partOfFrame: (length) => this.ending || this.onPartOfFrame?.(length),
      writable: this.#writable.notify,
      end: (what, { cause, isMarkedFailed = false } = {}) => {
        if (this.ending) return;
        this.isMarkedFailed = isMarkedFailed;
        const reason = (cause as Error | undefined)?.message;
        this.#end(connectionLost(`The connection ${what}${reason ? ` (${reason})` : ''}`, cause));
      },
    });
  }

  async receive(): Promise<Uint8Array> {
    while (!this.#frames.first && !this.ending) await this.#readable.wait();
    const frame = this.#frames.shift();
    if (!frame) throw this.ending;
    this.#backlog -= holdingCost(frame.length);
    return frame;
  }

  async receiveRecord(): Promise<Uint8Array> {
    const { receiving } = this.ciphers as Ciphers;
    const frame = await this.receive();
    const index = receiving.counter;
    const record = await receiving.open(frame);
    if (this.transport.ownsFrames) discard(frame);
    if (record) return record;
    const message = `Record ${index} from the peer has a wrong tag: traffic was altered, dropped, repeated or reordered`;
    throw new KemError('ERR_AUTHENTICATION_FAILED', message);
  }

  /** Uses up `record`, which has room for its tag. Calls must not overlap. */
  async sendRecord(record: Uint8Array): Promise<void> {
    await this.send(await (this.ciphers as Ciphers).sending.sealInPlace(record));
  }

  /** Waits for the transport to open, writes, and waits until it can take more. */
  async send(frame: Uint8Array): Promise<void> {
    const { transport } = this;
    // A socket that is closing says why in an event that is still to come.
    while (!transport.isOpen && !this.ending) await this.#writable.wait();
    if (this.ending) throw this.ending;
    try {
      transport.write(frame);
    } catch (cause) {
      throw this.#end(connectionLost('The connection refused to send', cause));
    }
    if (++this.#framesSent % FRAMES_PER_TASK === 0) await nextTask();
    for (let delay = 1; transport.bufferedAmount > HIGH_WATER_BYTES; delay *= 2) {
      const poll = setTimeout(this.#writable.notify, Math.min(delay, LONGEST_POLL_MS));
      if (!this.ending) await this.#writable.wait();
      clearTimeout(poll);
      if (this.ending) throw this.ending;
    }
  }

  /** Erases the keys and lets go of the transport. Later calls throw the first `error`. */
  hangUp(how: HangUp, error: KemError): void {
    this.ciphers?.sending.destroy();
    this.ciphers?.receiving.destroy();
    if (this.#hasHungUp) return;
    this.#hasHungUp = true;
    this.ending = error;
    this.#end(error);
    this.#frames = new Fifo();
    try {
      this.transport.hangUp(how);
    } catch {
      // A broken transport must not hide the channel's outcome.
    }
  }

  #end(reason: KemError): KemError {
    this.ending ??= reason;
    this.ended.resolve(this.ending);
    this.#readable.notify();
    this.#writable.notify();
    return this.ending;
  }

  #enqueue(data: unknown): void {
    const frame = receivedBytes(data);
    if (!frame || frame.length > MAX_FRAME_BYTES) {
      const got = frame ? `${frame.length} bytes` : describeType(data);
      const message = `Expected a binary frame of at most ${MAX_FRAME_BYTES} bytes, got ${got}`;
      this.#end(new KemError('ERR_PROTOCOL', message));
    } else if (this.#backlog > this.backlogLimit) {
      const message = `The peer sends faster than its data is handled: ${this.#backlog} bytes wait`;
      this.#end(new KemError('ERR_BUFFER_FULL', message));
    } else {
      // A view keeps its whole buffer alive, and a transport may cut tiny frames from large reads.
      this.#frames.push(frame.buffer.byteLength > frame.length ? frame.slice() : frame);
      this.#backlog += holdingCost(frame.length);
      this.#readable.notify();
    }
  }
}
