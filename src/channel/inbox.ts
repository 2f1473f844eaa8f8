import type { KemError } from '../base/errors.js';
import { Fifo, holdingCost } from './fifo.js';
import type { Message } from './types.js';
import { type Deferred, defer } from './waiting.js';

type Result = IteratorResult<Message, undefined>;

export interface InboxEvents {
  taken(): void;
  loopEnded(): void;
}

/** Messages that wait for the application, and reads that wait for a message. */
export class Inbox {
  /** The messages taken since the channel last set this to zero, which it does when it sends. */
  unanswered = 0;
  /** Whether a loop has been told of the end. */
  wasReadToEnd = false;
  readonly #limit: number;
  readonly #events: InboxEvents;
  readonly #unread = new Fifo<{ message: Message; cost: number }>();
  readonly #loops = new Set<object>();
  #reads: { loop: object; result: Deferred<Result> }[] = [];
  #held = 0;
  #end: KemError | 'closed' | undefined;

  constructor(limit: number, events: InboxEvents) {
    this.#limit = limit;
    this.#events = events;
  }

  /** What the unread messages count against the limit. */
  get held(): number {
    return this.#held;
  }

  get isEmpty(): boolean {
    return this.#held === 0;
  }

  /** Whether a loop has begun and not yet ended. */
  get isBeingRead(): boolean {
    return this.#loops.size > 0;
  }

  /** A single message always fits. */
  hasRoomFor(length: number): boolean {
    return this.isEmpty || this.#held + holdingCost(length) <= this.#limit;
  }

  add(message: Message, length: number): void {
    const cost = holdingCost(length);
    this.#unread.push({ message, cost });
    this.#held += cost;
    this.#serve();
  }

  /** What readers get after the last message. The first call decides. */
  end(end: KemError | 'closed'): void {
    this.#end ??= end;
    this.#serve();
  }

  /** Ends at once, dropping what is unread. */
  abort(error: KemError): void {
    this.#unread.clear();
    this.#held = 0;
    this.#end = error;
    this.#serve();
  }

  /** Not a generator, whose `return` would wait behind a pending `next` and lose its message. */
  iterate(): AsyncIterableIterator<Message> {
    let left = false;
    const loop: AsyncIterableIterator<Message> = {
      [Symbol.asyncIterator]: () => loop,
      next: () => {
        if (left) return Promise.resolve({ done: true, value: undefined });
        const result = defer<Result>();
        this.#loops.add(loop);
        this.#reads.push({ loop, result });
        this.#serve();
        return result.promise;
      },
      return: async () => {
        left = true;
        for (const read of this.#reads) {
          if (read.loop === loop) read.result.resolve({ done: true, value: undefined });
        }
        this.#reads = this.#reads.filter((read) => read.loop !== loop);
        this.#loops.delete(loop);
        this.#events.loopEnded();
        return { done: true, value: undefined };
      },
    };
    return loop;
  }

  #serve(): void {
    while (!this.isEmpty || this.#end) {
      const read = this.#reads.shift();
      if (!read) return;
      const next = this.#unread.shift();
      if (next) {
        this.#held -= next.cost;
        read.result.resolve({ done: false, value: next.message });
        this.unanswered++;
        this.#events.taken();
      } else {
        this.#loops.delete(read.loop);
        if (this.#end === 'closed') read.result.resolve({ done: true, value: undefined });
        else read.result.reject(this.#end);
        this.wasReadToEnd = true;
        this.#events.loopEnded();
      }
    }
  }
}
