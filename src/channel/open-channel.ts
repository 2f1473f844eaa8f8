import { KemError } from '../base/errors.js';
import { abortError, watchAbort } from './abort.js';
import { Credits, isCredit } from './credits.js';
import { holdingCost } from './fifo.js';
import { Inbox } from './inbox.js';
import { asKemError, type Link } from './link.js';
import type { LocalSettings } from './options.js';
import { Outbox } from './outbox.js';
import { isBare, MessageJoiner, RecordType, splitMessage, unexpectedRecord } from './records.js';
import { defer, handled, nextTask, watchProgress } from './waiting.js';

/** With `keepAlive`, a peer is dead after this many periods of silence. Each ends with a ping. */
const SILENT_PERIODS = 3;
/** Closing looks for progress this many times in each `closeTimeout`. */
const CLOSING_CHECKS = 4;
/** The least time for a record whose progress is hidden. A full one then needs 3.3 kB/s. */
const LONG_RECORD_MS = 20_000;
/** Keeps the sums of credit exact when there is no limit. */
const LARGEST_WINDOW = 2 ** 40;
/** Only a record of a message has a longer frame. */
const LONGEST_CONTROL_FRAME = 33;

function closedError(state: string): KemError {
  return new KemError('ERR_CHANNEL_CLOSED', `Cannot send: the channel is ${state}`);
}

function overflowError({ maxBufferedBytes }: LocalSettings): KemError {
  const message = `At most ${maxBufferedBytes} bytes may wait unread (maxBufferedBytes), and the peer sent more. Without flowControl: false it would wait.`;
  return new KemError('ERR_BUFFER_FULL', message);
}

/**
 * A channel after its handshake. One loop reads records and the outbox writes them. Whatever either
 * of them or the application changes, `#advance` decides what follows. Timers only ever fail it.
 */
export class OpenChannel {
  readonly inbox = new Inbox(
    () => this.#advance(),
    () => this.#onMoved(),
  );
  readonly #link: Link;
  readonly #settings: LocalSettings;
  readonly #joiner: MessageJoiner;
  readonly #credits: Credits;
  readonly #outbox: Outbox;
  readonly #done = defer();
  /** Each says whether a stream from `toStreams` has a writer, which will close it when it is done. */
  readonly #writers: (() => boolean)[] = [];
  /** Each stops a timer or a listener when the channel is over. */
  readonly #watches: (() => void)[];
  #state: 'open' | 'draining' | 'closing' | 'closed' | KemError = 'open';
  #hasPeerClosed = false;
  /** Counts each time that data came or the application took a message. */
  #steps = 0;
  #recordsHeard = 0;

  constructor(link: Link, settings: LocalSettings) {
    this.#watches = [watchAbort(settings.signal, (error) => this.#finish(error))];
    this.#link = link;
    this.#settings = settings;
    this.#joiner = new MessageJoiner(settings.maxMessageBytes);
    const limit = settings.flowControl ? Math.ceil(settings.maxBufferedBytes) : Infinity;
    const window = Math.min(limit, LARGEST_WINDOW);
    this.#credits = new Credits({
      hidesProgress: link.transport.hidesProgress,
      // A message that is still being joined counts only behind others, so that one always fits.
      room: () => window - (this.inbox.held && this.inbox.held + this.#joiner.length),
      sendReport: () => this.#outbox.addControl(RecordType.Credit),
    });
    this.#outbox = new Outbox(link, this.#credits, (error) => {
      // Frames that came before the link ended are still owed to the reader, which then decides.
      if (error && !link.ending) this.#finish(asKemError(error));
      else this.#advance();
    });
    link.onPartOfFrame = (length) => length > LONGEST_CONTROL_FRAME && this.#onMoved();
    this.#outbox.addControl(RecordType.Credit);
    if (settings.keepAlive < Infinity) this.#watchSilence(settings.keepAlive);
    this.#read().catch((error) => this.#onReadingFailed(asKemError(error)));
  }

  /** Leaves the closing to a stream while it `hasWriter`. Settles as `close` does. */
  attachStream(hasWriter: () => boolean): Promise<void> {
    this.#writers.push(hasWriter);
    return this.#done.promise;
  }

  /** A lost message is left as an unhandled rejection, unless a loop would throw the same error. */
  send(message: unknown): Promise<void> {
    const state = this.#state;
    try {
      if (!this.#isOpen) throw typeof state === 'string' ? closedError(state) : state;
      return this.#outbox.addMessage(splitMessage(message, this.#settings.maxMessageBytes));
    } catch (error) {
      return error === this.inbox.ending ? handled(Promise.reject(error)) : Promise.reject(error);
    }
  }

  close(): Promise<void> {
    if (this.#state === 'open') this.#watchClosing();
    if (this.#isOpen) {
      this.#state = 'closing';
      this.#outbox.addClose();
    }
    return this.#done.promise;
  }

  drain(): Promise<void> {
    if (this.#state === 'open') {
      this.#state = 'draining';
      this.#watchClosing();
      if (!this.#hasPeerClosed) this.#outbox.addControl(RecordType.Drain);
    }
    return this.#done.promise;
  }

  abort(reason: unknown): void {
    this.#finish(abortError(reason));
  }

  get #isOpen(): boolean {
    return this.#state === 'open' || this.#state === 'draining';
  }

  get #isOver(): boolean {
    return !this.#isOpen && this.#state !== 'closing';
  }

  /** Returns when the channel is over, and throws when the link has ended or the peer is at fault. */
  async #read(): Promise<void> {
    while (!this.#isOver) {
      const record = await this.#link.receiveRecord();
      if (this.#isOver) return;
      this.#recordsHeard++;
      if (isCredit(record)) {
        this.#credits.read(record);
        this.#outbox.wake();
      } else if (isBare(record, RecordType.Ping)) {
        this.#outbox.addControl(RecordType.Credit);
      } else if (isBare(record, RecordType.Drain)) {
        this.close();
      } else if (this.#hasPeerClosed) {
        throw unexpectedRecord(record, 'no message or close after a close');
      } else if (isBare(record, RecordType.Close) && this.#joiner.length === 0) {
        // A close right behind the handshake must not overtake the caller's first send.
        if (this.#steps++ === 0) await nextTask();
        this.#hasPeerClosed = true;
        this.#credits.flush();
        this.inbox.end('closed');
        this.#advance();
      } else {
        const bodyLength = record.length - 1;
        const joined = this.#joiner.add(record);
        // A burst of frames can outrun a loop that is not slow at all, so the loop gets one turn.
        if (joined && !this.#hasRoomFor(joined.length)) await nextTask();
        if (joined && !this.#hasRoomFor(joined.length)) throw overflowError(this.#settings);
        if (this.#isOver) return;
        this.#credits.accept(bodyLength);
        if (joined) this.inbox.add(joined.message, joined.length);
        this.#onMoved();
      }
    }
  }

  /** With flow control the peer's credit is the limit. A single message always fits. */
  #hasRoomFor(length: number): boolean {
    const { held } = this.inbox;
    const { flowControl, maxBufferedBytes } = this.#settings;
    return flowControl || held === 0 || held + holdingCost(length) <= maxBufferedBytes;
  }

  #onMoved(): void {
    this.#steps++;
    if (!this.#isOver) this.#credits.noteChange();
  }

  /** The closing rule, and then the one way to a clean end while the link lasts. */
  #advance(): void {
    if (!this.#hasPeerClosed) return;
    const isKeptOpen = this.#settings.allowHalfOpen || this.#writers.some((isUsed) => isUsed());
    if (this.inbox.isAllHandled && !isKeptOpen) this.close();
    const outbox = this.#outbox;
    if (this.#state === 'closing' && !outbox.isWriting && outbox.isAllDelivered) this.#finish();
  }

  /** Once both sides have closed and the peer has confirmed everything, its leaving loses nothing. */
  #onReadingFailed(error: KemError): void {
    const isDone = this.#state === 'closing' && this.#hasPeerClosed && this.#outbox.isAllDelivered;
    this.#finish(isDone && error.code === 'ERR_CONNECTION_LOST' ? undefined : error);
  }

  #watchSilence(period: number): void {
    const heard = (): number => this.#recordsHeard + this.#steps;
    const onSilent = (periods: number): void => {
      if (this.#isOverdue(periods * period, SILENT_PERIODS * period)) {
        const message = `The peer was silent for ${periods * period} ms (keepAlive)`;
        this.#finish(new KemError('ERR_TIMEOUT', message));
      } else {
        this.#outbox.addControl(RecordType.Ping);
      }
    };
    this.#watches.push(watchProgress(period, heard, onSilent));
  }

  /** Progress is anything that moves a message along, in either direction. Pings alone are none. */
  #watchClosing(): void {
    const { closeTimeout } = this.#settings;
    const period = closeTimeout / CLOSING_CHECKS;
    const progress = (): number => this.#credits.timesMoved + this.#steps;
    const onStalled = (periods: number): void => {
      if (this.#isOverdue(periods * period, closeTimeout)) this.#finish(this.#explainStall());
    };
    this.#watches.push(watchProgress(period, progress, onStalled));
  }

  #isOverdue(waited: number, limit: number): boolean {
    return waited >= Math.max(limit, this.#credits.mayHideProgress ? LONG_RECORD_MS : 0);
  }

  #explainStall(): KemError {
    const stalled = `Closing made no progress for ${this.#settings.closeTimeout} ms (closeTimeout)`;
    if (!this.#hasPeerClosed && this.#credits.isPeerHeldBack && this.inbox.held > 0) {
      const cause = `${this.inbox.held} bytes wait unread on this side, which fills maxBufferedBytes and holds the peer back. Read them while closing.`;
      return new KemError('ERR_BUFFER_FULL', `${stalled}: ${cause}`);
    }
    let cause = 'the peer has every message, but has not closed';
    if (!this.#outbox.isAllDelivered) cause = 'the peer has not taken every message';
    else if (this.#hasPeerClosed) cause = 'this side has neither finished its loop nor closed';
    return new KemError('ERR_TIMEOUT', `${stalled}: ${cause}`);
  }

  /** Hangs up, and settles every pending call. The first call decides. */
  #finish(error?: KemError): void {
    if (this.#isOver) return;
    this.#state = error ?? 'closed';
    for (const stop of this.#watches) stop();
    this.#credits.stop();
    this.#link.hangUp(error ? 'failed' : 'clean', error ?? closedError('closed'));
    if (error) {
      this.inbox.end(error);
      this.#outbox.rejectAll(error);
      this.#done.reject(error);
    } else {
      this.#done.resolve();
    }
  }
}
