import { discard } from '../../base/platform/discard.js';
import { unshared } from '../../base/platform/primitives.js';
import { MAX_FRAME_BYTES } from '../cipher-state.js';
import type { ChannelSocket } from '../types.js';
import {
  FAILURE_CLOSURE,
  failedWith,
  type HangUp,
  HIGH_WATER_BYTES,
  NORMAL_CLOSURE,
  type Transport,
  type TransportEvents,
} from './transport.js';

const OPEN = 1;
const CLOSED = 3;
const NO_CODE_GIVEN = 1005;
/** The reason of a close that is not a refusal. A standard socket cannot hang up without a code. */
const RETRY = 'retry';

const UNCOMPRESSED = { compress: false };

/** What `ws` adds to the standard socket. */
interface WsSocket extends ChannelSocket {
  send(data: Uint8Array, options?: { compress: boolean }, written?: () => void): void;
  terminate?(): void;
  ping?(data: string): void;
  pong?(): void;
  readonly _socket?: { readonly remotePort?: number };
  listenerCount?(type: 'message'): number;
  on?(type: 'ping' | 'pong', listener: (data: unknown) => void): void;
}

interface SocketEvent {
  data?: unknown;
  error?: unknown;
  code?: number;
  reason?: string;
}

function hangUpOf({ code = NO_CODE_GIVEN, reason }: SocketEvent): HangUp {
  if (code === NORMAL_CLOSURE || code === NO_CODE_GIVEN) return 'orderly';
  return code === FAILURE_CLOSURE && reason !== RETRY ? 'failed' : 'dropped';
}

/** True of `ws` itself over TCP. A wrapper, a subclass or a stream in memory may keep a frame. */
function keepsNothingWritten(socket: WsSocket): boolean {
  const isPlain =
    !Object.hasOwn(socket, 'send') && Object.hasOwn(Object.getPrototypeOf(socket), 'terminate');
  return isPlain && socket._socket?.remotePort !== undefined;
}

/** Each binary message is a frame. A class, since an object literal with getters is slow to make. */
export class WebSocketTransport implements Transport {
  readonly pause?: () => void;
  readonly resume?: () => void;
  readonly ping?: (mark?: number) => void;
  readonly #socket: WsSocket;
  readonly #events: TransportEvents;

  constructor(socket: WsSocket, events: TransportEvents) {
    this.#socket = socket;
    this.#events = events;
    // `ws` would copy each Buffer to make an ArrayBuffer of it.
    if (socket.binaryType !== 'nodebuffer') socket.binaryType = 'arraybuffer';
    if (socket.pause && socket.resume) {
      this.pause = () => socket.pause?.();
      this.resume = () => socket.resume?.();
    }
    if (socket.ping && socket.on) {
      this.ping = (mark) => (mark === undefined ? socket.pong?.() : socket.ping?.(String(mark)));
      socket.on('ping', () => events.heard());
      socket.on('pong', (data) => events.heard(Number(String(data))));
    }
    if (socket.readyState !== CLOSED) this.#listen();
    if (socket.readyState > OPEN) events.end('dropped', 'was already closed');
    else socket.resume?.();
  }

  get isOpen(): boolean {
    return this.#socket.readyState === OPEN;
  }

  get bufferedAmount(): number {
    return this.#socket.bufferedAmount;
  }

  get ownsFrames(): boolean {
    return this.ping !== undefined && this.#socket.listenerCount?.('message') === 1;
  }

  write(frame: Uint8Array): void {
    const socket = this.#socket;
    const { writable } = this.#events;
    if (!socket.terminate) {
      socket.send(unshared(frame));
    } else if (frame.length === MAX_FRAME_BYTES && keepsNothingWritten(socket)) {
      socket.send(frame, UNCOMPRESSED, () => {
        discard(frame);
        writable();
      });
    } else {
      const mayFill = socket.bufferedAmount + MAX_FRAME_BYTES > HIGH_WATER_BYTES;
      socket.send(frame, UNCOMPRESSED, mayFill ? writable : undefined);
    }
  }

  close(): void {
    if (this.#socket.readyState <= OPEN) this.#socket.close(NORMAL_CLOSURE);
  }

  abort(how: 'failed' | 'dropped'): void {
    const socket = this.#socket;
    if (socket.readyState <= OPEN) {
      if (how === 'failed') socket.close(FAILURE_CLOSURE);
      else socket.close(FAILURE_CLOSURE, RETRY);
    }
    if (socket.readyState !== CLOSED) socket.terminate?.();
  }

  /** The listeners stay until the socket has closed, because `ws` throws an error that has none. */
  #listen(): void {
    const socket = this.#socket;
    const events = this.#events;
    const handlers = {
      open: events.writable,
      message: ({ data }: SocketEvent) => events.frame(data),
      error: ({ error }: SocketEvent = {}) => events.end('dropped', failedWith(error), error),
      close(event: SocketEvent = {}) {
        for (const [type, listener] of listeners) socket.removeEventListener(type, listener);
        events.end(hangUpOf(event), `closed (code ${event.code})`);
      },
    };
    const listeners = Object.entries(handlers) as Parameters<WsSocket['addEventListener']>[];
    for (const [type, listener] of listeners) socket.addEventListener(type, listener);
  }
}
