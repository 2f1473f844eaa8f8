import type { CipherState } from './cipher-state.js';
import type { Delivery } from './delivery.js';
import { Fifo } from './fifo.js';
import type { FlowControl } from './flow-control.js';
import type { Link } from './link.js';
import { costOfDraft, draftRecord, RecordType, sealRecord } from './records.js';
import { type Deferred, defer } from './waiting.js';

export interface OutboxEvents {
  messageSent(): void;
  /** There is nothing more to write for now. */
  idle(): void;
  failed(error: unknown): void;
}

/** Messages that wait to be sent, then the close, and the one loop that writes every record. */
export class Outbox {
  close: 'unwanted' | 'queued' | 'written' = 'unwanted';
  /** Stays true once the link has ended under it. */
  isWriting = false;
  /** The link's `bytesSent` after the last record of a message. */
  endOfMessages: number;
  readonly #link: Link;
  readonly #cipher: CipherState;
  readonly #delivery: Delivery;
  readonly #flow: FlowControl | undefined;
  readonly #events: OutboxEvents;
  /** The first is being written. Its drafts are in reverse order, and leave as they are written. */
  readonly #messages = new Fifo<{ drafts: Uint8Array[]; sent: Deferred<void> }>();

  constructor(
    link: Link,
    cipher: CipherState,
    delivery: Delivery,
    flow: FlowControl | undefined,
    events: OutboxEvents,
  ) {
    this.endOfMessages = link.bytesSent;
    this.#link = link;
    this.#cipher = cipher;
    this.#delivery = delivery;
    this.#flow = flow;
    this.#events = events;
  }

  get hasMessages(): boolean {
    return this.#messages.first !== undefined;
  }

  add(drafts: Uint8Array[]): Promise<void> {
    const sent = defer();
    this.#messages.push({ drafts: drafts.reverse(), sent });
    this.wake();
    return sent.promise;
  }

  addClose(): void {
    this.close = 'queued';
    this.wake();
  }

  /** Writes whatever may be written now. */
  wake(): void {
    if (this.isWriting) return;
    this.isWriting = true;
    this.#write().catch(this.#events.failed);
  }

  rejectAll(error: unknown): void {
    while (this.hasMessages) this.#messages.shift()?.sent.reject(error);
  }

  async #write(): Promise<void> {
    const link = this.#link;
    for (;;) {
      const control = this.#flow?.takeControl();
      const message = this.#messages.first;
      if (control) {
        await link.send(await sealRecord(this.#cipher, control));
      } else if (message) {
        if (this.#flow && !this.#flow.allows(this.#delivery.sent)) break;
        const draft = message.drafts.pop() as Uint8Array;
        const cost = costOfDraft(draft);
        await link.send(await sealRecord(this.#cipher, draft), () => {
          this.endOfMessages = link.bytesSent;
          this.#delivery.add(cost);
        });
        if (message.drafts.length > 0) continue;
        this.#messages.shift()?.sent.resolve();
        this.#events.messageSent();
      } else if (this.close === 'queued') {
        await link.send(await sealRecord(this.#cipher, draftRecord(RecordType.Close)), () => {
          this.close = 'written';
        });
      } else {
        break;
      }
    }
    this.isWriting = false;
    this.#events.idle();
  }
}
