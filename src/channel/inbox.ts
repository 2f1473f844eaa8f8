import type { KemError } from '../base/errors.js';
import { Fifo, holdingCost } from './fifo.js';
import type { Message } from './types.js';
import { type Deferred, defer } from './waiting.js';

type Result = IteratorResult<Message, undefined>;

/** Messages that wait for the application, and reads that wait for a message. */
export class Inbox {
  /** What the unread messages count against the buffer's limit. */
  held = 0;
  /** What readers get after the last message. */
  ending: KemError | 'closed' | undefined;
  readonly #onAsked: () => void;
  readonly #onTaken: () => void;
  #unread = new Fifo<{ message: Message; cost: number }>();
  #reads: { loop: object; result: Deferred<Result> }[] = [];
  /** The loops that were given a message, and have neither come back nor left. */
  readonly #holders = new Set<object>();
  /** A loop threw or broke with a message in hand, and no other has begun since. */
  #wasAbandoned = false;

  constructor(onAsked: () => void, onTaken: () => void) {
    this.#onAsked = onAsked;
    this.#onTaken = onTaken;
  }

  /** Whether a loop has come back for more after every message, so that no reply can be owed. */
  get isAllHandled(): boolean {
    return this.held === 0 && this.#holders.size === 0 && !this.#wasAbandoned;
  }

  add(message: Message, length: number): void {
    const cost = holdingCost(length);
    this.#unread.push({ message, cost });
    this.held += cost;
    this.#serve();
  }

  /** The first call decides, except that an abort always ends at once and drops what is unread. */
  end(ending: KemError | 'closed'): void {
    this.ending ??= ending;
    if (ending !== 'closed' && ending.code === 'ERR_ABORTED') {
      this.#unread = new Fifo();
      this.held = 0;
      this.ending = ending;
    }
    this.#serve();
  }

  /** Not a generator, whose `return` would wait behind a pending `next` and lose its message. */
  iterate(): AsyncIterableIterator<Message> {
    let state: 'new' | 'running' | 'left' = 'new';
    const loop: AsyncIterableIterator<Message> = {
      [Symbol.asyncIterator]: () => loop,
      next: () => {
        if (state === 'left') return Promise.resolve({ done: true, value: undefined });
        if (state === 'new') this.#wasAbandoned = false;
        state = 'running';
        this.#holders.delete(loop);
        const result = defer<Result>();
        this.#reads.push({ loop, result });
        this.#serve();
        this.#onAsked();
        return result.promise;
      },
      return: async () => {
        if (this.#holders.delete(loop)) this.#wasAbandoned = true;
        state = 'left';
        for (const read of this.#reads) {
          if (read.loop === loop) read.result.resolve({ done: true, value: undefined });
        }
        this.#reads = this.#reads.filter((read) => read.loop !== loop);
        return { done: true, value: undefined };
      },
    };
    return loop;
  }

  #serve(): void {
    while (this.held > 0 || this.ending) {
      const read = this.#reads.shift();
      if (!read) return;
      const next = this.#unread.shift();
      if (next) {
        this.held -= next.cost;
        this.#holders.add(read.loop);
        read.result.resolve({ done: false, value: next.message });
        this.#onTaken();
      } else if (this.ending === 'closed') {
        read.result.resolve({ done: true, value: undefined });
      } else {
        read.result.reject(this.ending);
      }
    }
  }
}
