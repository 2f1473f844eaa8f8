import type { Bytes, Kem, OwnedBytes, PublicKey, SecretKey } from '../types.js';

/** `pqNN` authenticates nobody, `pqNK` the side that accepts, and `pqXX` both sides. */
export type Pattern = 'pqNN' | 'pqNK' | 'pqXX';

export type HashName = 'SHA-256' | 'SHA-512';

type SocketEvent = 'open' | 'message' | 'error' | 'close';

/** A browser's `WebSocket`, Node's own, one from `ws`, or anything else of that shape. */
export interface ChannelSocket {
  readonly readyState: number;
  readonly bufferedAmount: number;
  binaryType: string;
  send(data: OwnedBytes): void;
  close(code?: number): void;
  addEventListener(type: SocketEvent, listener: (event: unknown) => void): void;
  removeEventListener(type: SocketEvent, listener: (event: unknown) => void): void;
}

/** Both sides must give the same `pattern`, schemes, `hash`, `psk` and `prologue`. */
export interface ChannelOptions {
  pattern: Pattern;
  /** The scheme of the long-term keys, and of the per-connection key unless `ephemeralKem` is set. */
  kem: Kem;
  /** The scheme of the per-connection key. It may be one that is not `reusable`. */
  ephemeralKem?: Kem | undefined;
  /** This side's long-term keys: for `accept` with pqNK, and for both sides with pqXX. */
  keyPair?: { publicKey: Bytes | PublicKey; secretKey: SecretKey } | undefined;
  /** The server's long-term key: for `connect` with pqNK. */
  peerPublicKey?: Bytes | PublicKey | undefined;
  /** For pqXX: says whether the peer's long-term key is trusted. Only `true` lets it in. */
  verifyPeer?: ((publicKey: OwnedBytes) => boolean | PromiseLike<boolean>) | undefined;
  /** 32 random bytes that both sides hold. Never a password. */
  psk?: Bytes | undefined;
  /** Anything else the sides must agree on, such as a version. It is not sent. */
  prologue?: Bytes | string | undefined;
  /** The default is SHA-256. */
  hash?: HashName | undefined;
  /** Aborts the handshake or, later, the channel. */
  signal?: AbortSignal | undefined;
  /** Milliseconds for the socket to open and the handshake to end. The default is 10,000. */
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
 * and throws on any failure. Leaving a loop early keeps the channel open.
 */
export interface Channel extends AsyncIterable<Message> {
  /** Such as `Noise_pqNK_XWing_AESGCM_SHA256`. */
  readonly protocolName: string;
  /** The same on both sides and unique to this connection, for channel binding. Not a secret. */
  readonly handshakeHash: OwnedBytes;
  /** The long-term key that the peer proved it holds, if the pattern gives it one. */
  readonly peerPublicKey: OwnedBytes | undefined;
  /** Copies and queues a message at once. Resolves when the socket can take more. */
  send(message: Bytes | string): Promise<void>;
  /** Sends what is queued and an authenticated close. Resolves on the peer's own close. */
  close(): Promise<void>;
}
