import type { KemError } from '../errors.js';
import { Fifo, holdingCost } from './fifo.js';
import type { Message } from './types.js';
import { Condition, type Deferred, defer } from './waiting.js';

type Result = IteratorResult<Message, undefined>;

/** Messages that wait for the application, and reads that wait for a message. */
export class Inbox {
  /** Notified when a message is taken or a loop ends. */
  readonly changed = new Condition();
  readonly #limit: number;
  readonly #unread = new Fifo<{ message: Message; cost: number }>();
  readonly #loops = new Set<object>();
  #reads: { loop: object; result: Deferred<Result> }[] = [];
  #held = 0;
  #end: KemError | 'closed' | undefined;

  constructor(limit: number) {
    this.#limit = limit;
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
        this.changed.notify();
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
      } else {
        this.#loops.delete(read.loop);
        if (this.#end === 'closed') read.result.resolve({ done: true, value: undefined });
        else read.result.reject(this.#end);
      }
      this.changed.notify();
    }
  }
}
