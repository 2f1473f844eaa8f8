// A network in virtual time, with a rate, hidden kernel buffers, stalls and cuts, behind the face of
// each kind of transport. Minutes of a slow link take milliseconds, on any machine.
import { Duplex } from 'node:stream';
import { onTestFinished, vi } from 'vitest';

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export function useVirtualTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setImmediate', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
}

/** Runs the clock until `promise` settles. Throws if nothing is left that could settle it. */
export async function settle(promise, limit = 3_600_000) {
  let settled = false;
  const mark = () => {
    settled = true;
  };
  promise.then(mark, mark);
  for (const end = performance.now() + limit; !settled; ) {
    await vi.advanceTimersToNextTimerAsync();
    if (!settled && vi.getTimerCount() === 0) await vi.advanceTimersByTimeAsync(1000);
    if (performance.now() > end) throw new Error('It hangs');
  }
  return promise;
}

/** One direction. A packet is an action at the far end, and the bytes that it takes to get there. */
class Wire {
  #packets = [];
  #queued = 0;
  #timer;
  #holds = new Set();
  #drained = [];

  constructor({ bytesPerMs = 200, kernelBytes = 4 << 20, latency = 5 }) {
    Object.assign(this, { bytesPerMs, kernelBytes, latency });
  }

  /** What the sender can see of the queue. */
  get buffered() {
    return Math.max(0, this.#queued - this.kernelBytes);
  }

  send(size, arrive, drained?) {
    this.#packets.push({ size, arrive, due: performance.now() + this.latency });
    this.#queued += size;
    if (drained) this.buffered ? this.#drained.push(drained) : queueMicrotask(drained);
    this.#pump();
  }

  hold(reason, on) {
    this.#holds[on ? 'add' : 'delete'](reason);
    this.#pump();
  }

  /** Loses all but the first `keep` bytes. */
  drop(keep = 0) {
    while (this.#packets.length > 0 && (keep === 0 || this.#queued > keep)) {
      this.#queued -= this.#packets.pop().size;
    }
  }

  #pump() {
    const packet = this.#packets[0];
    if (!packet || this.#timer || this.#holds.size > 0) return;
    const delay = Math.max(packet.due - performance.now(), packet.size / this.bytesPerMs);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#packets[0] === packet) {
        this.#queued -= this.#packets.shift().size;
        packet.arrive();
      }
      if (this.buffered === 0) for (const drained of this.#drained.splice(0)) drained();
      this.#pump();
    }, delay);
  }
}

class Events extends EventTarget {
  emit(type, fields = {}) {
    this.dispatchEvent(Object.assign(new Event(type), fields));
  }
}

/** A browser's socket. Like real ones, it gives up on a closing handshake after a while. */
class StandardSocket extends Events {
  readyState = 1;
  binaryType = 'blob';
  #closeTimer;

  constructor(out, into) {
    super();
    Object.assign(this, { out, into });
  }

  get bufferedAmount() {
    return this.out.buffered;
  }

  send(data, _options?, written?) {
    const arrive = () => this.peer.readyState < 3 && this.peer.emit('message', { data });
    if (this.readyState === 1) this.out.send(data.length, arrive, written);
  }

  close(code, reason) {
    if (this.readyState > 1) return;
    this.readyState = 2;
    this.#closeTimer = setTimeout(() => this.reset(), 30_000);
    this.out.send(2, () => {
      this.peer.close(code, reason);
      this.peer.gone(code, reason);
    });
  }

  reset() {
    this.out.drop(100);
    this.out.send(0, () => this.peer.gone());
    this.gone();
  }

  gone(code = 1006, reason = '') {
    if (this.readyState === 3) return;
    this.readyState = 3;
    clearTimeout(this.#closeTimer);
    this.into.hold('paused', false);
    this.emit('close', { code, reason });
  }
}

/** A socket from `ws`. */
class PausingSocket extends StandardSocket {
  pause = () => this.into.hold('paused', true);
  resume = () => this.into.hold('paused', false);
  terminate = () => this.reset();
  on = (type, listener) => this.addEventListener(type, ({ data }) => listener(data));

  ping(data) {
    this.out.send(10, () => {
      if (this.peer.readyState === 1) this.peer.pong(data);
      this.peer.emit('ping');
    });
  }

  pong(data = '') {
    this.out.send(10, () => this.peer.emit('pong', { data }));
  }
}

class Port extends Events {
  #isOpen = true;

  constructor(out) {
    super();
    this.out = out;
  }

  start() {}

  postMessage(data) {
    if (this.#isOpen) this.out.send(data.length ?? 1, () => this.peer.emit('message', { data }));
  }

  close() {
    this.#isOpen = false;
  }

  gone() {
    this.close();
    this.emit('close');
  }
}

class Socket extends Duplex {
  constructor(out, into) {
    super({ allowHalfOpen: false });
    Object.assign(this, { out, into });
  }

  _read() {
    this.into.hold('paused', false);
  }

  _writev(chunks, done) {
    for (const [index, { chunk }] of chunks.entries()) {
      const arrive = () => {
        if (!this.peer.destroyed && !this.peer.push(chunk)) this.out.hold('paused', true);
      };
      this.out.send(chunk.length, arrive, index === chunks.length - 1 ? done : undefined);
    }
  }

  _final(done) {
    this.out.send(0, () => this.peer.push(null), done);
  }

  _destroy(error, done) {
    this.into.hold('paused', false);
    if (!this.writableFinished) {
      this.out.drop();
      this.out.send(0, () => this.peer.gone());
    }
    done(error);
  }

  gone() {
    this.destroy(new Error('reset'));
  }
}

class Streams {
  #reading;
  #writing;

  constructor(out, into) {
    const release = () => into.hold('paused', false);
    this.readable = new ReadableStream({
      start: (controller) => {
        this.#reading = controller;
      },
      pull: release,
      cancel: () => {
        this.#reading = undefined;
        release();
      },
    });
    const arrive = (chunk) => {
      const reading = this.peer.#reading;
      reading?.enqueue(chunk);
      if (reading?.desiredSize < 0) out.hold('paused', true);
    };
    this.writable = new WritableStream({
      start: (controller) => {
        this.#writing = controller;
        controller.signal.onabort = () => out.send(0, () => this.peer.gone());
      },
      write: (chunk) => new Promise((done) => out.send(chunk.length, () => arrive(chunk), done)),
      close: () => out.send(0, () => this.peer.#reading?.close()),
    });
  }

  gone() {
    for (const controller of [this.#reading, this.#writing]) controller?.error(new Error('reset'));
    this.#reading = undefined;
  }
}

const FACES = {
  browser: StandardSocket,
  ws: PausingSocket,
  port: Port,
  duplex: Socket,
  streams: Streams,
};
export const KINDS = Object.keys(FACES);
export const CAN_PAUSE = ['ws', 'duplex', 'streams'];

/** By default a link of 200 kB/s behind a kernel buffer of 4 MiB. */
export function network(kind, shape = {}) {
  const [up, down] = [new Wire(shape), new Wire(shape)];
  const [client, server] = [new FACES[kind](up, down), new FACES[kind](down, up)];
  client.peer = server;
  server.peer = client;
  const hold = (reason, on) => {
    for (const wire of [up, down]) wire.hold(reason, on);
  };
  return {
    client,
    server,
    /** Nothing moves, and nobody is told. */
    stall(milliseconds = Infinity) {
      const reason = Symbol();
      hold(reason, true);
      if (milliseconds < Infinity) setTimeout(hold, milliseconds, reason, false);
    },
    /** What is on its way is lost, and both ends are told. */
    cut() {
      hold('cut', true);
      client.gone();
      server.gone();
    },
  };
}
