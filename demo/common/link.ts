import { CloseCode, type Messages, type MessageType, parseMessage, Refusal } from './protocol.js';

/** What a browser's WebSocket and one from `ws` have in common. */
export interface Socket {
  binaryType: string;
  readonly readyState: number;
  send(data: string | Uint8Array<ArrayBuffer>): void;
  close(code?: number, reason?: string): void;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(
    type: 'close',
    listener: (event: { code: number; reason: string }) => void,
  ): void;
}

/** The socket closed before the exchange was over. */
export class Disconnection extends Error {
  /** True if the peer vanished or shut down, false if it refused what it was sent. */
  readonly lost: boolean;

  constructor(code: number, reason: string) {
    const lost = code === CloseCode.cut || code === CloseCode.goingAway;
    super(
      lost ? 'The connection was lost.' : `The other side refused: ${reason || `code ${code}.`}`,
    );
    this.lost = lost;
  }
}

/** Whether the peer vanished, shut down or fell silent, rather than refusing what it was sent. */
export function isLost(error: unknown): boolean {
  if (error instanceof Refusal) return error.closeCode === CloseCode.idle;
  return error instanceof Disconnection && error.lost;
}

/** How long a client waits for the server. */
export const PATIENCE_MS = 10_000;

const OPEN = 1;
/** Neither side sends more than this many messages without waiting for an answer. */
const LONGEST_FLIGHT = 2;

/** Turns a socket's events into calls that wait for the message that the protocol expects next. */
export class Link {
  readonly #socket: Socket;
  readonly #idleMs: number;
  readonly #unread: unknown[] = [];
  #failure: Error | undefined;
  #wake: (() => void) | undefined;

  constructor(socket: Socket, idleMs: number) {
    this.#socket = socket;
    this.#idleMs = idleMs;
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => this.#wake?.());
    // A close event follows every error, but `ws` throws one that nobody listens for.
    socket.addEventListener('error', () => {});
    socket.addEventListener('close', ({ code, reason }) =>
      this.#fail(new Disconnection(code, reason)),
    );
    socket.addEventListener('message', ({ data }) => {
      if (this.#failure) return;
      if (this.#unread.push(data) > LONGEST_FLIGHT) {
        this.#unread.length = 0;
        this.#fail(new Refusal(CloseCode.outOfOrder, 'Too many messages came at once.'));
      }
      this.#wake?.();
    });
  }

  /** Runs one side of an exchange, then closes the socket with a code that says how it went. */
  async run<Result>(side: () => Promise<Result>): Promise<Result> {
    try {
      await this.#until(() => this.#socket.readyState === OPEN, 'the connection');
      const result = await side();
      this.#socket.close(CloseCode.done);
      return result;
    } catch (error) {
      if (error instanceof Refusal) this.#socket.close(error.closeCode, error.message);
      else this.#socket.close(CloseCode.internal, 'The exchange failed on this side.');
      throw error;
    }
  }

  send<Type extends MessageType>(type: Type, fields: Messages[Type]): void {
    this.#socket.send(JSON.stringify({ type, ...fields }));
  }

  sendBytes(bytes: Uint8Array<ArrayBuffer>): void {
    this.#socket.send(bytes);
  }

  async receive<Type extends MessageType>(type: Type): Promise<Messages[Type]> {
    const data = await this.#next(`"${type}"`);
    if (typeof data === 'string') return parseMessage(type, data);
    throw new Refusal(CloseCode.outOfOrder, `Expected "${type}", got a binary message.`);
  }

  async receiveBytes(what: string, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const data = await this.#next(what);
    if (!(data instanceof ArrayBuffer)) {
      throw new Refusal(CloseCode.outOfOrder, `Expected ${what}, got a text message.`);
    }
    if (data.byteLength === length) return new Uint8Array(data);
    throw new Refusal(
      CloseCode.malformed,
      `Expected ${what} to have ${length} bytes, got ${data.byteLength}.`,
    );
  }

  async #next(what: string): Promise<unknown> {
    await this.#until(() => this.#unread.length > 0, what);
    return this.#unread.shift();
  }

  async #until(isReady: () => boolean, what: string): Promise<void> {
    const timer = setTimeout(() => {
      this.#fail(new Refusal(CloseCode.idle, `Waited ${this.#idleMs / 1000} s for ${what}.`));
    }, this.#idleMs);
    try {
      while (!isReady()) {
        if (this.#failure) throw this.#failure;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } finally {
      clearTimeout(timer);
    }
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#wake?.();
  }
}
