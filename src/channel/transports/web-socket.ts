import { unshared } from '../../base/platform/primitives.js';
import { MAX_FRAME_BYTES } from '../cipher-state.js';
import type { ChannelSocket } from '../types.js';
import {
  CLOSE_CODES,
  type HangUp,
  HIGH_WATER_BYTES,
  type Transport,
  type TransportEvents,
} from './transport.js';

const OPEN = 1;
const CLOSED = 3;
/** The reason of a close that is not a refusal. A standard socket cannot hang up without a code. */
const RETRY = 'retry';

/** What `ws` adds to the standard socket. */
interface WsSocket extends ChannelSocket {
  send(data: Uint8Array, options?: { compress: boolean }, written?: () => void): void;
  terminate?(): void;
  resume?(): void;
  listenerCount?(type: 'message'): number;
}

type SocketEvent = { data?: unknown; error?: unknown; code?: number; reason?: string };

/** Each binary message is a frame. A class, since an object literal with getters is slow to make. */
export class WebSocketTransport implements Transport {
  readonly hidesProgress = true;
  readonly #socket: WsSocket;
  readonly #events: TransportEvents;

  constructor(socket: WsSocket, events: TransportEvents) {
    this.#socket = socket;
    this.#events = events;
    // `ws` would copy each Buffer to make an ArrayBuffer of it.
    if (socket.binaryType !== 'nodebuffer') socket.binaryType = 'arraybuffer';
    if (socket.readyState !== CLOSED) this.#listen();
    if (socket.readyState > OPEN) events.end('was already closed');
    else socket.resume?.();
  }

  get isOpen(): boolean {
    return this.#socket.readyState === OPEN;
  }

  get bufferedAmount(): number {
    return this.#socket.bufferedAmount;
  }

  get ownsFrames(): boolean {
    return Boolean(this.#socket.terminate) && this.#socket.listenerCount?.('message') === 1;
  }

  write(frame: Uint8Array): void {
    const socket = this.#socket;
    if (socket.terminate) {
      const mayFill = socket.bufferedAmount + MAX_FRAME_BYTES > HIGH_WATER_BYTES;
      socket.send(frame, { compress: false }, mayFill ? this.#events.writable : undefined);
    } else {
      socket.send(unshared(frame));
    }
  }

  hangUp(how: HangUp): void {
    const socket = this.#socket;
    if (socket.readyState <= OPEN) {
      if (how === 'dropped') socket.close(CLOSE_CODES.failed, RETRY);
      else socket.close(CLOSE_CODES[how]);
    }
    if (how !== 'clean' && socket.readyState !== CLOSED) socket.terminate?.();
  }

  /** The listeners stay until the socket has closed, because `ws` throws an error that has none. */
  #listen(): void {
    const socket = this.#socket;
    const events = this.#events;
    const handlers = {
      open: events.writable,
      message: ({ data }: SocketEvent) => events.frame(data),
      error: ({ error }: SocketEvent = {}) => events.end('failed', { cause: error }),
      close({ code, reason }: SocketEvent = {}) {
        for (const [type, listener] of listeners) socket.removeEventListener(type, listener);
        const isMarkedFailed = code === CLOSE_CODES.failed && reason !== RETRY;
        events.end(`closed (code ${code})`, { isMarkedFailed });
      },
    };
    const listeners = Object.entries(handlers) as Parameters<WsSocket['addEventListener']>[];
    for (const [type, listener] of listeners) socket.addEventListener(type, listener);
  }
}
