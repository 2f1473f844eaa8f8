// A network on the fake clock, with a rate, hidden kernel buffers, splits, stalls and cuts, behind
// the face of each kind of transport.
import { Duplex } from 'node:stream';
import { now } from './clock.js';
import { kem } from './support.js';

/** No control record is longer, even with its length in front. */
const LONGEST_CONTROL_BYTES = 35;

/** The library's queue waits for the real event loop, which the fake clock would not wait for. */
export const promptKem = {
  ...kem,
  encapsulateAsync: async (key) => kem.encapsulate(key),
  decapsulateAsync: async (ciphertext, key) => kem.decapsulate(ciphertext, key),
};

/** One direction. A packet is an action at the far end, and the bytes that it takes to get there. */
class Wire {
  /** The bytes of messages that have arrived, and when some last did. */
  carried = 0;
  lastCarried = 0;
  lastArrival = 0;
  #packets = [];
  #queued = 0;
  #timer;
  #holds = 0;
  #drained = [];

  constructor({ bytesPerMs = 200, kernelBytes = 4 << 20, latency = 5, split = () => 16_000 }) {
    Object.assign(this, { bytesPerMs, kernelBytes, latency, split });
  }

  /** What the sender can see of the queue. */
  get buffered() {
    return Math.max(0, this.#queued - this.kernelBytes);
  }

  send(size, arrive, drained?, isData = size > LONGEST_CONTROL_BYTES) {
    this.#packets.push({ size, arrive, isData, due: now() + this.latency });
    this.#queued += size;
    if (drained) this.buffered ? this.#drained.push(drained) : queueMicrotask(drained);
    this.#pump();
  }

  /** Sends bytes that arrive in pieces. */
  pour(bytes, arrive, drained) {
    for (let at = 0; at < bytes.length; ) {
      const piece = bytes.subarray(at, at + this.split());
      at += piece.length;
      const isData = bytes.length > LONGEST_CONTROL_BYTES;
      this.send(piece.length, () => arrive(piece), at === bytes.length && drained, isData);
    }
  }

  hold(change) {
    this.#holds += change;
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
    if (!packet || this.#timer || this.#holds > 0) return;
    const delay = Math.max(packet.due - now(), packet.size / this.bytesPerMs);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#packets[0] === packet && this.#holds === 0) {
        this.#queued -= this.#packets.shift().size;
        if (packet.isData) [this.carried, this.lastCarried] = [this.carried + packet.size, now()];
        this.lastArrival = now();
        packet.arrive();
      }
      if (this.buffered === 0) for (const drained of this.#drained.splice(0)) drained();
      this.#pump();
    }, delay);
  }
}

class Endpoint {
  #listeners = new Map();

  constructor(out) {
    this.out = out;
  }

  addEventListener = (type, listener) => this.#listeners.set(type, listener);
  removeEventListener = (type) => this.#listeners.delete(type);
  emit = (type, event = {}) => this.#listeners.get(type)?.(event);
}

/** A browser's socket. Like real ones, it gives up on a closing handshake after a while. */
class StandardSocket extends Endpoint {
  readyState = 1;
  binaryType = 'blob';
  #closeTimer;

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
    this.emit('close', { code, reason });
  }
}

class WsSocket extends StandardSocket {
  terminate = () => this.reset();
}

class Port extends Endpoint {
  #isOpen = true;

  start() {}

  postMessage(data) {
    if (this.#isOpen) this.out.send(data.length ?? 1, () => this.peer.emit('message', { data }));
  }

  close() {
    this.#isOpen = false;
  }

  gone(code?) {
    this.close();
    this.emit(code ? 'message' : 'close', { data: code });
  }
}

class Socket extends Duplex {
  constructor(out, objectMode = false) {
    super({ allowHalfOpen: false, objectMode });
    this.out = out;
  }

  _read() {}

  _writev(chunks, done) {
    const arrive = (piece) =>
      this.peer.destroyed || this.peer.readableEnded || this.peer.push(piece);
    this.out.pour(Buffer.concat(chunks.map(({ chunk }) => chunk)), arrive, done);
  }

  _final(done) {
    this.out.send(0, () => this.peer.push(null), done);
  }

  _destroy(error, done) {
    if (!this.writableFinished) {
      this.out.drop();
      this.out.send(0, () => this.peer.gone());
    }
    done(error);
  }

  gone(code?) {
    if (code) this.push(null);
    else this.destroy(new Error('reset'));
  }
}

class Streams {
  #reading;
  #writing;

  constructor(out) {
    this.readable = new ReadableStream({
      start: (controller) => {
        this.#reading = controller;
      },
      cancel: () => {
        this.#reading = undefined;
      },
    });
    const arrive = (piece) => this.peer.#reading?.enqueue(piece);
    this.writable = new WritableStream({
      start: (controller) => {
        this.#writing = controller;
        controller.signal.onabort = () => out.send(0, () => this.peer.gone());
      },
      write: (chunk) => new Promise((done) => out.pour(chunk, arrive, done)),
      close: () => out.send(0, () => this.peer.gone(1000)),
    });
  }

  gone(code?) {
    if (code) this.#reading?.close();
    else for (const side of [this.#reading, this.#writing]) side?.error(new Error('reset'));
    this.#reading = undefined;
  }
}

const FACES = {
  browser: (out) => new StandardSocket(out),
  ws: (out) => new WsSocket(out),
  port: (out) => new Port(out),
  duplex: (out) => new Socket(out),
  'object-mode duplex': (out) => new Socket(out, true),
  streams: (out) => new Streams(out),
};
export const KINDS = Object.keys(FACES);

/** By default a link of 200 kB/s behind a kernel buffer of 4 MiB. */
export function network(kind, shape = {}) {
  const wires = [new Wire(shape), new Wire(shape)];
  const [client, server] = wires.map(FACES[kind]);
  client.peer = server;
  server.peer = client;
  const hold = (change) => {
    for (const wire of wires) wire.hold(change);
  };
  return {
    client,
    server,
    wires,
    /** Nothing moves, and nobody is told. */
    stall(milliseconds = Infinity) {
      hold(1);
      if (milliseconds < Infinity) setTimeout(hold, milliseconds, -1);
    },
    /** What is on its way is lost, and both ends are told. With code 1000 that looks orderly. */
    cut(code?) {
      hold(1);
      client.gone(code);
      server.gone(code);
    },
  };
}
