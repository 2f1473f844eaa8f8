// Transports for tests: a socket pair in memory with only the standard's shape, and real pairs.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';

export class MemorySocket {
  readyState = 1;
  binaryType = 'blob';
  bufferedAmount = 0;
  peer: MemorySocket;
  closeCode;
  /** Every frame given to `send`. */
  sent: Uint8Array[] = [];
  /** Turns a frame and its index into the frames that arrive. */
  route = (frame, _index) => [frame];
  #listeners = [];

  get listenerCount() {
    return this.#listeners.length;
  }

  addEventListener(type, listener) {
    this.#listeners.push({ type, listener });
  }

  removeEventListener(type, listener) {
    this.#listeners = this.#listeners.filter((it) => it.type !== type || it.listener !== listener);
  }

  emit(type, event = {}) {
    for (const it of this.#listeners) if (it.type === type) it.listener(event);
  }

  send(data) {
    if (this.readyState === 0) throw new Error('Still connecting');
    if (this.readyState !== 1) return;
    const frame = new Uint8Array(data);
    for (const routed of this.route(frame, this.sent.push(frame) - 1)) this.inject(routed);
  }

  /** Delivers a frame to the peer as if this side had sent it. */
  inject(frame) {
    const data = typeof frame === 'string' ? frame : new Uint8Array(frame).buffer;
    setImmediate(() => this.peer.readyState === 1 && this.peer.emit('message', { data }));
  }

  close(code = 1006, reason = '') {
    if (this.readyState > 1) return;
    this.readyState = 2;
    this.closeCode = code;
    setImmediate(() => {
      for (const socket of [this, this.peer].filter((it) => it.readyState !== 3)) {
        socket.readyState = 3;
        socket.emit('close', { code, reason });
      }
    });
  }
}

export function memoryPair() {
  const [client, server] = [new MemorySocket(), new MemorySocket()];
  client.peer = server;
  server.peer = client;
  return { client, server };
}

/** A server on loopback that lasts for the current test. */
export async function listen() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  return { server, url: `ws://127.0.0.1:${server.address().port}` };
}

export async function wsPair() {
  const { server, url } = await listen();
  const client = new WebSocket(url);
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  return { client, server: accepted };
}

/** Over TCP on loopback, or over a Unix socket at `path`. */
export async function netPair(path?) {
  const listener = createServer().listen(path ?? { host: '127.0.0.1', port: 0 });
  await once(listener, 'listening');
  const client = connect(path ?? { host: '127.0.0.1', port: listener.address().port });
  const [server] = await once(listener, 'connection');
  listener.close();
  onTestFinished(() => {
    client.destroy();
    server.destroy();
  });
  return { client, server };
}

export function portPair() {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  return { client: port1, server: port2 };
}

/** `transformer` may change how the bytes are cut into chunks. */
export function streamPair(transformer = {}) {
  const [up, down] = [new TransformStream(transformer), new TransformStream(transformer)];
  return {
    client: { readable: down.readable, writable: up.writable },
    server: { readable: up.readable, writable: down.writable },
  };
}
