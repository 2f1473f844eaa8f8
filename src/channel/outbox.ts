import { TAG_BYTES } from '../base/platform/primitives.js';
import type { Credits } from './credits.js';
import { Fifo } from './fifo.js';
import type { Link } from './link.js';
import { newRecord, RecordType } from './records.js';
import { type Deferred, defer } from './waiting.js';

/** Messages that wait to be sent, then the close, and the one loop that writes every record. */
export class Outbox {
  /** Stays true once the link has ended under it. */
  isWriting = false;
  readonly #link: Link;
  readonly #credits: Credits;
  readonly #onStopped: (error?: unknown) => void;
  /** These go ahead of all messages, and need no credit. */
  readonly #controls = new Set<RecordType>();
  /** The first is being written. Its records are in reverse order, and leave as they are written. */
  readonly #messages = new Fifo<{ records: Uint8Array[]; sent: Deferred<void> }>();
  #isCloseQueued = false;

  /** Calls `onStopped` whenever there is nothing more to write for now, and if writing fails. */
  constructor(link: Link, credits: Credits, onStopped: (error?: unknown) => void) {
    this.#link = link;
    this.#credits = credits;
    this.#onStopped = onStopped;
  }

  /** Whether the peer has given its receipt for every message. */
  get isAllDelivered(): boolean {
    return !this.#messages.first && this.#credits.isAllConfirmed;
  }

  addMessage(records: Uint8Array[]): Promise<void> {
    const sent = defer();
    this.#messages.push({ records: records.reverse(), sent });
    this.wake();
    return sent.promise;
  }

  addControl(type: RecordType.Credit | RecordType.Ping | RecordType.Drain): void {
    this.#controls.add(type);
    this.wake();
  }

  addClose(): void {
    this.#isCloseQueued = true;
    this.wake();
  }

  /** Writes whatever may be written now. */
  wake(): void {
    if (this.isWriting) return;
    this.isWriting = true;
    this.#write().catch(this.#onStopped);
  }

  rejectAll(error: unknown): void {
    while (this.#messages.first) this.#messages.shift()?.sent.reject(error);
  }

  async #write(): Promise<void> {
    const [link, credits] = [this.#link, this.#credits];
    for (;;) {
      const [control] = this.#controls;
      const message = this.#messages.first;
      if (control) {
        this.#controls.delete(control);
        const record = control === RecordType.Credit ? credits.report() : newRecord(control);
        await link.sendRecord(record);
      } else if (message && credits.maySend) {
        const record = message.records.pop() as Uint8Array;
        const announcement = credits.spend(record.length - 1 - TAG_BYTES);
        if (announcement) await link.sendRecord(announcement);
        await link.sendRecord(record);
        if (message.records.length === 0) this.#messages.shift()?.sent.resolve();
      } else if (!message && this.#isCloseQueued) {
        this.#isCloseQueued = false;
        await link.sendRecord(newRecord(RecordType.Close));
      } else {
        break;
      }
    }
    this.isWriting = false;
    this.#onStopped();
  }
}
