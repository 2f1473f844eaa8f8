import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import { abortError, watchAbort } from './abort.js';
import type { CipherState } from './cipher-state.js';
import { CloseAnswer } from './close-answer.js';
import { Delivery } from './delivery.js';
import { FlowControl } from './flow-control.js';
import { Inbox } from './inbox.js';
import { connectionLost, type Link } from './link.js';
import type { Conduct } from './options.js';
import { Outbox } from './outbox.js';
import {
  costOfRecord,
  isBare,
  MessageJoiner,
  openRecord,
  RecordType,
  splitMessage,
  unexpectedRecord,
} from './records.js';
import { Condition, defer, handled, nextTask, watchProgress } from './waiting.js';

/** With `keepAlive`, a peer is dead after this many periods of silence. Each ends with a ping. */
const SILENT_PERIODS = 3;

/** What a finished handshake leaves. */
export interface Session {
  readonly protocolName: string;
  readonly handshakeHash: OwnedBytes;
  readonly localPublicKey: OwnedBytes | undefined;
  readonly peerPublicKey: OwnedBytes | undefined;
  readonly sending: CipherState;
  readonly receiving: CipherState;
}

/** Anything uncoded comes from the platform or from a `Kem` that is not ours. */
export function asKemError(cause: unknown): KemError {
  if (cause instanceof KemError) return cause;
  const reason = cause instanceof Error ? cause.message : 'an unknown error';
  return connectionLost(`The channel failed with ${reason}`, cause);
}

function closedError(state: string): KemError {
  return new KemError('ERR_CHANNEL_CLOSED', `Cannot send: the channel is ${state}`);
}

/**
 * A channel after its handshake. One loop reads records and the outbox writes them. Whatever either
 * of them or the application changes, `#advance` decides what follows. A channel ends cleanly once
 * both closes have passed and there is a receipt for every message that it sent.
 */
export class OpenChannel {
  readonly inbox: Inbox;
  readonly #link: Link;
  readonly #session: Session;
  readonly #conduct: Conduct;
  readonly #joiner: MessageJoiner;
  readonly #outbox: Outbox;
  readonly #delivery: Delivery;
  readonly #flow: FlowControl | undefined;
  readonly #room = new Condition();
  readonly #done = defer();
  readonly #stopWatchingSignal: () => void;
  #stopKeepAlive: (() => void) | undefined;
  #stopCloseTimeout: (() => void) | undefined;
  #answer: CloseAnswer | undefined;
  #state: 'open' | 'closing' | 'closed' | KemError = 'open';
  #hasPeerClosed = false;
  #wasFirstToClose = false;
  /** The link's ending, once every frame before it has been read. */
  #ending: KemError | undefined;
  /** Counts records of messages that came, and messages that the application took. */
  #steps = 0;

  constructor(link: Link, session: Session, conduct: Conduct) {
    const { closeTimeout, maxBufferedBytes, maxMessageBytes } = conduct.limits;
    this.#stopWatchingSignal = watchAbort(conduct.signal, (error) => this.#finish(error, true));
    this.#link = link;
    this.#session = session;
    this.#conduct = conduct;
    this.#joiner = new MessageJoiner(maxMessageBytes);
    this.inbox = new Inbox(maxBufferedBytes, {
      taken: () => this.#onTaken(),
      loopEnded: () => this.#advance(),
    });
    const wake = (): void => this.#outbox.wake();
    // A message that is still being joined counts only behind others, so that one always fits.
    const held = (): number => this.inbox.held && this.inbox.held + this.#joiner.length;
    this.#flow = conduct.flowControl ? new FlowControl(maxBufferedBytes, held, wake) : undefined;
    this.#delivery = new Delivery(closeTimeout, link.canPing && !this.#flow ? link : undefined);
    this.#outbox = new Outbox(link, session.sending, this.#delivery, this.#flow, {
      messageSent: () => this.#answer?.restart(),
      idle: () => this.#advance(),
      // Frames that came before the link ended are still owed to the reader, which then decides.
      failed: (error) => link.ending || this.#finish(asKemError(error)),
    });
    if (this.#flow) wake();
    else link.onPong = (mark) => this.#confirm(mark);
    if (conduct.keepAlive) this.#keepAlive(conduct.keepAlive);
    link.ended.then(this.#room.notify);
    this.#read().catch((error) => {
      if (error !== link.ending) return this.#finish(asKemError(error));
      this.#ending = error;
      this.#advance();
    });
  }

  /** Settles as `close` does, but does not begin it. */
  get done(): Promise<void> {
    return this.#done.promise;
  }

  send(message: unknown): Promise<void> {
    const state = this.#state;
    if (state !== 'open') {
      return handled(Promise.reject(typeof state === 'string' ? closedError(state) : state));
    }
    let drafts: Uint8Array[];
    try {
      drafts = splitMessage(message, this.#conduct.limits.maxMessageBytes);
    } catch (error) {
      // Not marked as handled: the channel goes on, so nothing else would show the lost message.
      return Promise.reject(error);
    }
    const sent = this.#outbox.add(drafts);
    this.inbox.unanswered = 0;
    this.#advance();
    return sent;
  }

  close(): Promise<void> {
    if (this.#state === 'open') {
      this.#state = 'closing';
      this.#dropAnswer();
      this.#watchClosing();
      this.#outbox.addClose();
      this.#advance();
    }
    return this.done;
  }

  abort(reason: unknown): void {
    this.#finish(abortError(reason), true);
  }

  get #isOver(): boolean {
    return this.#state !== 'open' && this.#state !== 'closing';
  }

  /** Returns when the channel is over, and throws when the link has ended or the peer is at fault. */
  async #read(): Promise<void> {
    const flow = this.#flow;
    for (;;) {
      const frame = await this.#link.receive();
      if (this.#hasPeerClosed && !flow) continue;
      const record = await openRecord(this.#session.receiving, frame);
      this.#link.discard(frame);
      if (this.#isOver) return;
      if (flow?.readControl(record)) {
        this.#confirm(flow.acknowledged);
      } else if (this.#hasPeerClosed) {
        throw unexpectedRecord(record, 'only credits and pings after a close');
      } else if (isBare(record, RecordType.Close) && !this.#joiner.isMidMessage) {
        this.#onPeerClose();
      } else {
        this.#steps++;
        flow?.admit(costOfRecord(record));
        const joined = this.#joiner.add(record);
        if (joined && !flow && !this.inbox.hasRoomFor(joined.length)) {
          await this.#makeRoom(joined.length);
          if (this.#isOver) return;
        }
        if (joined) this.inbox.add(joined.message, joined.length);
        flow?.noteChange();
      }
    }
  }

  async #makeRoom(length: number): Promise<void> {
    const link = this.#link;
    if (link.canPause) {
      // While this waits, the link fills up and pauses the transport. Once it ends, little is left.
      while (!this.inbox.hasRoomFor(length) && !link.ending) await this.#room.wait();
      return;
    }
    // A burst of frames can outrun a loop that is not slow at all.
    await nextTask();
    if (this.inbox.hasRoomFor(length)) return;
    throw new KemError(
      'ERR_BUFFER_FULL',
      `At most ${this.#conduct.limits.maxBufferedBytes} bytes may wait unread (maxBufferedBytes), and the peer sent more. With flowControl on both sides it would wait.`,
    );
  }

  #onTaken(): void {
    if (this.#isOver) return;
    this.#steps++;
    this.#room.notify();
    if (this.#flow) {
      this.#flow.noteChange();
      // The peer will hear of this, so it goes on waiting.
      this.#answer?.restart();
    }
    this.#answer?.check();
  }

  #onPeerClose(): void {
    const { allowHalfOpen, limits } = this.#conduct;
    this.#hasPeerClosed = true;
    this.#steps++;
    this.#wasFirstToClose = this.#outbox.close === 'written';
    if (!this.#flow) this.#session.receiving.destroy();
    this.#flow?.flush();
    this.inbox.end('closed');
    if (this.#state === 'open' && !allowHalfOpen) {
      const answer = (): void => void this.close();
      this.#answer = new CloseAnswer(this.inbox, this.#outbox, limits.closeTimeout, answer);
    }
    this.#advance();
  }

  #dropAnswer(): void {
    this.#answer?.stop();
    this.#answer = undefined;
  }

  #confirm(amount: number): void {
    this.#delivery.confirm(amount);
    this.#advance();
  }

  #advance(): void {
    if (this.#isOver) return;
    const outbox = this.#outbox;
    const delivery = this.#delivery;
    const isAllConfirmed = !outbox.hasMessages && delivery.confirmed === delivery.sent;
    const haveBothClosed = this.#hasPeerClosed && outbox.close === 'written';
    if (this.#ending) {
      // Without flow control, the last receipt is that the peer hangs up in order.
      const hasReceipt = haveBothClosed && !this.#flow && this.#link.hangUp === 'orderly';
      const isNothingLost = this.#hasPeerClosed && (isAllConfirmed || hasReceipt);
      const wasOpen = this.#state === 'open';
      const isCutOff = wasOpen && this.#conduct.allowHalfOpen;
      this.#finish(isNothingLost && !isCutOff ? undefined : this.#ending);
      // A peer that left without waiting for our close lost nothing, but a late reply must fail.
      if (wasOpen) this.#state = this.#ending;
    } else if (haveBothClosed && !outbox.isWriting) {
      if (isAllConfirmed) this.#finish();
      else if (!this.#flow) this.#hangUpWhenSafe();
    }
    this.#answer?.check();
  }

  /**
   * A WebSocket that was told to close soon drops what it has not delivered. So a side that answered
   * a close with much data on its way leaves it to the peer to hang up first.
   */
  #hangUpWhenSafe(): void {
    const delivery = this.#delivery;
    if (delivery.awaitsPong || !(this.#wasFirstToClose || delivery.isNearlyDone)) return;
    this.#stopKeepAlive?.();
    this.#link.close();
  }

  #keepAlive(period: number): void {
    const link = this.#link;
    let pausedPeriods = 0;
    // A paused link hears nothing, which is no fault of the peer's.
    const heard = (): number => {
      if (link.isPaused) {
        pausedPeriods++;
        link.ping(); // with no answer, since those would pile up until the peer's `ws` hung up
      }
      return link.timesHeard + pausedPeriods;
    };
    this.#stopKeepAlive = this.#watch(period, heard, SILENT_PERIODS, 'keepAlive', () => {
      if (this.#flow) this.#flow.ping();
      else link.ping(this.#delivery.sent);
    });
  }

  /** Progress is anything that moves a message along, in either direction. Pings alone are none. */
  #watchClosing(): void {
    const progress = (): number =>
      Math.min(this.#link.bytesOut, this.#outbox.endOfMessages) +
      this.#delivery.confirmed +
      (this.#flow?.timesMoved ?? 0) +
      this.#steps;
    const { closeTimeout } = this.#conduct.limits;
    this.#stopCloseTimeout = this.#watch(closeTimeout, progress, 1, 'closeTimeout');
  }

  /** Fails after `periods` without progress, and as many more as data on its way can explain. */
  #watch(
    period: number,
    progress: () => number,
    periods: number,
    option: 'keepAlive' | 'closeTimeout',
    prod?: () => void,
  ): () => void {
    let spare = 0;
    return watchProgress(period, progress, (silent) => {
      // With flow control the peer reports every record, so none is hidden.
      if (silent === 1 && !this.#flow) spare = this.#delivery.spareTimeouts;
      if (silent < periods + spare) return prod?.();
      const what = option === 'keepAlive' ? 'was silent' : 'did not answer the close';
      const message = `The peer ${what} for ${silent * period} ms (${option})`;
      this.#finish(new KemError('ERR_TIMEOUT', message));
    });
  }

  /** Erases the keys, lets go of the link and settles every pending call. The first call decides. */
  #finish(error?: KemError, dropUnread = false): void {
    if (this.#isOver) return;
    this.#state = error ?? 'closed';
    this.#stopWatchingSignal();
    this.#stopKeepAlive?.();
    this.#stopCloseTimeout?.();
    this.#dropAnswer();
    this.#flow?.stop();
    this.#session.sending.destroy();
    this.#session.receiving.destroy();
    if (error) {
      this.#link.abort(error, 'failed');
      if (dropUnread) this.inbox.abort(error);
      else this.inbox.end(error);
      this.#outbox.rejectAll(error);
      this.#done.reject(error);
    } else {
      this.#link.release(closedError('closed'));
      this.#done.resolve();
    }
  }
}
