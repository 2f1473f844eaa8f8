import type { HashName } from '../base/platform/primitives.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';

/** `pqNN` authenticates nobody, `pqNK` the side that accepts, and `pqXX` both sides. */
export type Pattern = 'pqNN' | 'pqNK' | 'pqXX';

type SocketEvent = 'open' | 'message' | 'error' | 'close';

/** A browser's `WebSocket`, Node's own, one from `ws`, or anything else of that shape. */
export interface ChannelSocket {
  readonly readyState: number;
  readonly bufferedAmount: number;
  binaryType: string;
  send(data: OwnedBytes): void;
  close(code?: number, reason?: string): void;
  addEventListener(type: SocketEvent, listener: (event: unknown) => void): void;
  removeEventListener(type: SocketEvent, listener: (event: unknown) => void): void;
}

type PortEvent = 'message' | 'messageerror' | 'close';

/** A `MessagePort`, of a browser or of Node. */
export interface ChannelPort {
  postMessage(message: unknown): void;
  start(): void;
  close(): void;
  addEventListener(type: PortEvent, listener: (event: unknown) => void): void;
  removeEventListener(type: PortEvent, listener: (event: unknown) => void): void;
}

/** A Node `Duplex` of bytes, such as a TCP or Unix socket. */
export interface ChannelDuplex {
  readonly destroyed: boolean;
  readonly readableEnded: boolean;
  readonly writableEnded: boolean;
  on(type: string, listener: (value: unknown) => void): unknown;
  write(chunk: Uint8Array, written?: () => void): unknown;
  cork(): void;
  uncork(): void;
  end(done: () => void): unknown;
  destroy(): unknown;
  resume(): unknown;
  setNoDelay?(noDelay: boolean): unknown;
}

/** Web Streams of bytes, by their shape, since Node and the DOM declare different types for them. */
export interface ChannelStreams {
  readonly readable: {
    readonly locked: boolean;
    getReader(): {
      read(): Promise<{ done: boolean; value?: unknown }>;
      cancel(): Promise<void>;
    };
  };
  readonly writable: {
    readonly locked: boolean;
    getWriter(): {
      readonly closed: Promise<unknown>;
      write(chunk: OwnedBytes): Promise<void>;
      close(): Promise<void>;
      abort(): Promise<void>;
    };
  };
}

export type ChannelTransport = ChannelSocket | ChannelPort | ChannelDuplex | ChannelStreams;

/** A secret key alone will do, since it holds its public key. */
export type ChannelKeyPair = { publicKey: Bytes | PublicKey; secretKey: SecretKey } | SecretKey;

/** Both sides must give the same `pattern`, schemes, `hash`, `psk` and `prologue`. */
export interface ChannelOptions {
  pattern: Pattern;
  /** The scheme of the long-term keys, and of the per-connection key unless `ephemeralKem` is set. */
  kem: Kem;
  /** The scheme of the per-connection key. It may be one that is not `reusable`. */
  ephemeralKem?: Kem | undefined;
  /**
   * This side's long-term keys: for `accept` with pqNK, and for both sides with pqXX. With pqNK it
   * may be a list of up to eight, of which a client may pin any.
   */
  keyPair?: ChannelKeyPair | readonly ChannelKeyPair[] | undefined;
  /** The peer's long-term key: for `connect` with pqNK, and with pqXX, where it may be a list. */
  peerPublicKey?: Bytes | PublicKey | readonly (Bytes | PublicKey)[] | undefined;
  /** For pqXX, beside `peerPublicKey` or in its place. Only `true` lets the peer's key in. */
  verifyPeer?: ((publicKey: OwnedBytes) => boolean | PromiseLike<boolean>) | undefined;
  /** 32 random bytes that both sides hold. Never a password. */
  psk?: Bytes | undefined;
  /** Anything else the sides must agree on, such as a version. It is not sent. */
  prologue?: Bytes | string | undefined;
  /** The default is SHA-256. */
  hash?: HashName | undefined;
  /** Aborts the handshake or, later, the channel. */
  signal?: AbortSignal | undefined;
  /** The peer's close ends our loop, and we may send until our own `close`. */
  allowHalfOpen?: boolean | undefined;
  /** By default a full buffer holds the peer back. With `false`, it fails the channel instead. */
  flowControl?: boolean | undefined;
  /** Milliseconds of silence before a ping. Three such periods fail the channel. */
  keepAlive?: number | undefined;
  /** Milliseconds for the transport to open and the handshake to end. The default is 10,000. */
  handshakeTimeout?: number | undefined;
  /** Milliseconds that closing may go without progress. The default is 10,000. */
  closeTimeout?: number | undefined;
  /** The longest message to send or receive. The default is 16 MiB. */
  maxMessageBytes?: number | undefined;
  /** How much received data may wait unread. The default is 64 MiB. */
  maxBufferedBytes?: number | undefined;
}

export type Message = string | OwnedBytes;

/**
 * An encrypted, ordered stream of messages. Iterating ends only on the peer's authenticated close,
 * and throws on any failure. A loop that reads to the end also closes this side. If a message is
 * left unread, or a loop throws or breaks with one in hand, call `close` or `abort` yourself.
 */
export interface Channel extends AsyncIterable<Message> {
  /** Such as `Noise_pqNK_XWing_AESGCM_SHA256`. */
  readonly protocolName: string;
  /** The same on both sides and unique to this connection, for channel binding. Not a secret. */
  readonly handshakeHash: OwnedBytes;
  /** This side's long-term key, if it has one. From a list, the one that the client pinned. */
  readonly localPublicKey: OwnedBytes | undefined;
  /** The long-term key that the peer proved it holds, if the pattern gives it one. */
  readonly peerPublicKey: OwnedBytes | undefined;
  /**
   * Copies and queues a message at once. Resolves when the transport can take more.
   * @throws {KemError} `ERR_CHANNEL_CLOSED` once closing has begun, or why the channel failed.
   */
  send(message: Bytes | string): Promise<void>;
  /** Sends what is queued and an authenticated close. Resolves once the peer has all and has closed. */
  close(): Promise<void>;
  /** Asks the peer to close, and lets our loop answer all that it had sent. Settles as `close` does. */
  drain(): Promise<void>;
  /** Fails the channel at once, dropping what is unsent or unread. The peer's loop throws. */
  abort(reason?: unknown): void;
}
