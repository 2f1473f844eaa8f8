import { KemError } from '../errors.js';
import { TAG_BYTES } from '../platform/primitives.js';
import type { Bytes, OwnedBytes } from '../types.js';
import { watchAbort } from './abort.js';
import type { CipherState } from './cipher-state.js';
import { Fifo } from './fifo.js';
import { Inbox } from './inbox.js';
import type { Link } from './link.js';
import type { Limits } from './options.js';
import {
  draftRecord,
  isBare,
  MessageJoiner,
  openRecord,
  RecordType,
  sealRecord,
  splitMessage,
} from './records.js';
import type { Channel, Message } from './types.js';
import { type Deferred, defer, handled, nextTask, startTimer, type Timer } from './waiting.js';

/** How long a running loop may go on replying to the last messages of a peer that has closed. */
const REPLY_GRACE_MS = 1000;
const CLOSE_FRAME_BYTES = 1 + TAG_BYTES;

/** What a finished handshake leaves. */
export interface Session {
  readonly protocolName: string;
  readonly handshakeHash: OwnedBytes;
  readonly peerPublicKey: OwnedBytes | undefined;
  readonly sending: CipherState;
  readonly receiving: CipherState;
}

/** Anything uncoded comes from the platform or from a `Kem` that is not ours. */
export function asKemError(cause: unknown): KemError {
  if (cause instanceof KemError) return cause;
  const reason = cause instanceof Error ? cause.message : 'an unknown error';
  return new KemError('ERR_CONNECTION_LOST', `The channel failed with ${reason}`, { cause });
}

/** A channel after its handshake: one loop reads records, and another writes them. */
export class OpenChannel implements Channel {
  readonly protocolName: string;
  readonly handshakeHash: OwnedBytes;
  readonly peerPublicKey: OwnedBytes | undefined;
  readonly #link: Link;
  readonly #session: Session;
  readonly #limits: Limits;
  readonly #inbox: Inbox;
  /** The first entry is being written. */
  readonly #outbox = new Fifo<{ records: Uint8Array[]; sent: Deferred<void> }>();
  readonly #closed = defer();
  readonly #stopWatching: () => void;
  readonly #reading: Promise<void>;
  #state: 'open' | 'closing' | 'closed' | KemError = 'open';
  #closeSent: Deferred<void> | undefined;
  #timer: Timer | undefined;

  constructor(link: Link, session: Session, limits: Limits, signal: AbortSignal | undefined) {
    this.protocolName = session.protocolName;
    this.handshakeHash = session.handshakeHash;
    this.peerPublicKey = session.peerPublicKey;
    this.#link = link;
    this.#session = session;
    this.#limits = limits;
    this.#inbox = new Inbox(limits.maxBufferedBytes);
    this.#stopWatching = watchAbort(signal, (error) => {
      this.#inbox.abort(error);
      this.#finish(error);
    });
    link.ended.then(this.#inbox.changed.notify);
    this.#reading = this.#read().catch((error) => this.#finish(asKemError(error)));
  }

  [Symbol.asyncIterator](): AsyncIterator<Message> {
    return this.#inbox.iterate();
  }

  send(message: Bytes | string): Promise<void> {
    const state = this.#state;
    if (state !== 'open') {
      const closed = () =>
        new KemError('ERR_CHANNEL_CLOSED', `Cannot send: the channel is ${state}`);
      return handled(Promise.reject(typeof state === 'string' ? closed() : state));
    }
    try {
      return this.#enqueue(splitMessage(message, this.#limits.maxMessageBytes)).promise;
    } catch (error) {
      // Not marked as handled: the channel goes on, so nothing else would show the lost message.
      return Promise.reject(error);
    }
  }

  close(): Promise<void> {
    if (this.#state === 'open') {
      this.#state = 'closing';
      this.#watchClosing();
      this.#closeSent = this.#enqueue([draftRecord(RecordType.Close)]);
      handled(Promise.all([this.#closeSent.promise, this.#reading]).then(() => this.#finish()));
    }
    return this.#closed.promise;
  }

  get #isOver(): boolean {
    return this.#state !== 'open' && this.#state !== 'closing';
  }

  /** Returns on the peer's close, or when the channel is over. */
  async #read(): Promise<void> {
    const link = this.#link;
    const inbox = this.#inbox;
    const joiner = new MessageJoiner(this.#limits.maxMessageBytes);
    for (;;) {
      const record = await openRecord(this.#session.receiving, await link.receive());
      if (this.#isOver) return;
      if (isBare(record, RecordType.Close) && !joiner.isMidMessage) break;
      const joined = joiner.add(record);
      if (!joined) continue;
      if (!inbox.hasRoomFor(joined.length)) await this.#makeRoom(joined.length);
      if (this.#isOver) return;
      inbox.add(joined.message, joined.length);
    }
    this.#session.receiving.destroy();
    inbox.end('closed');
    this.#answerClose();
  }

  async #makeRoom(length: number): Promise<void> {
    const link = this.#link;
    const inbox = this.#inbox;
    if (link.canPause) {
      // While this waits, the link fills up and pauses the socket. Once it ends, little is left.
      while (!inbox.hasRoomFor(length) && !link.ending) await inbox.changed.wait();
      return;
    }
    // A burst of frames can outrun a loop that is not slow at all.
    await nextTask();
    if (inbox.hasRoomFor(length)) return;
    throw new KemError(
      'ERR_BUFFER_FULL',
      `At most ${this.#limits.maxBufferedBytes} bytes may wait unread (maxBufferedBytes), and the peer sent more`,
    );
  }

  async #answerClose(): Promise<void> {
    const inbox = this.#inbox;
    // The close may have come right behind the handshake, before a loop could begin.
    if (!inbox.isEmpty && !inbox.isBeingRead) await nextTask();
    if (this.#state === 'open' && inbox.isBeingRead) {
      this.#timer = setTimeout(() => this.close(), REPLY_GRACE_MS);
      while (this.#state === 'open' && inbox.isBeingRead) await inbox.changed.wait();
    }
    this.close();
  }

  #enqueue(records: Uint8Array[]): Deferred<void> {
    const sent = defer();
    const idle = !this.#outbox.first;
    this.#outbox.push({ records, sent });
    if (idle) this.#write();
    return sent;
  }

  async #write(): Promise<void> {
    const outbox = this.#outbox;
    try {
      for (let entry = outbox.first; entry; entry = outbox.first) {
        for (const record of entry.records) {
          await this.#link.send(await sealRecord(this.#session.sending, record));
        }
        outbox.shift()?.sent.resolve();
      }
    } catch (error) {
      // Frames that came before the link ended are still owed to the reader.
      if (this.#link.ending) await this.#reading;
      // If that ended on the peer's close, the peer merely left without waiting for ours.
      const lostNothing = this.#link.ending && outbox.first?.sent === this.#closeSent;
      this.#finish(lostNothing ? undefined : asKemError(error));
    }
  }

  /** Gives up once a whole `closeTimeout` passes in which the socket gets nothing out. */
  #watchClosing(): void {
    const { closeTimeout } = this.#limits;
    const before = this.#link.progress;
    clearTimeout(this.#timer);
    this.#timer = startTimer(closeTimeout, () => {
      // The close record itself is not progress.
      if (this.#link.progress - before > CLOSE_FRAME_BYTES) return this.#watchClosing();
      const message = `The peer did not answer the close within ${closeTimeout} ms (closeTimeout)`;
      this.#finish(new KemError('ERR_TIMEOUT', message));
    });
  }

  /** Erases the keys, lets go of the socket and settles every pending call. The first call decides. */
  #finish(error?: KemError): void {
    if (this.#isOver) return;
    this.#state = error ?? 'closed';
    clearTimeout(this.#timer);
    this.#stopWatching();
    this.#session.sending.destroy();
    this.#session.receiving.destroy();
    if (error) {
      this.#link.abort(error);
      this.#inbox.end(error);
      while (this.#outbox.first) this.#outbox.shift()?.sent.reject(error);
      this.#closed.reject(error);
    } else {
      this.#link.close();
      this.#closed.resolve();
    }
  }
}
