// Most generated keys are used at once and then dropped without `destroy`, and a new buffer for each
// costs a fifth of an exchange. So such a key owns only its seed, and borrows its prepared form. A
// few keys later the loan ends, and the buffer is wiped and reused. A key that is needed after that
// makes its prepared form again, and keeps it.
import type { Engine, Table } from './engine.js';
import type { SecretState } from './key-objects.js';

const OPEN_LOANS = 8;
/** Keys that own their buffers after each loan that ended too soon. It bounds the wasted work. */
const PAUSE_PER_MISS = 16;

class Borrower implements SecretState {
  readonly scheme: string;
  readonly engine: Engine;
  readonly seed: Uint8Array | undefined;
  table: Table | undefined;
  readonly #lender: Lender;
  readonly #origin: Uint8Array;
  #prepared: Uint8Array | undefined;
  #recalled = false;

  constructor(lender: Lender, { scheme, engine, seed, prepared }: SecretState, origin: Uint8Array) {
    this.scheme = scheme;
    this.engine = engine;
    this.seed = seed;
    this.#lender = lender;
    this.#origin = seed ?? new Uint8Array(origin);
    this.#prepared = prepared;
  }

  get prepared(): Uint8Array | undefined {
    if (this.#recalled) {
      this.#prepared = this.engine.generate(this.#origin).preparedSecret;
      this.#recalled = false;
      this.#lender.pause += PAUSE_PER_MISS;
    }
    return this.#prepared;
  }

  /** Destroys the key. */
  set prepared(_: undefined) {
    this.#prepared = undefined;
    this.#origin.fill(0);
  }

  recall(): void {
    const prepared = this.#prepared;
    if (!prepared) return;
    this.#prepared = undefined;
    this.#recalled = true;
    this.engine.discard(prepared);
  }
}

export class Lender {
  pause = 0;
  readonly #loans: (Borrower | undefined)[] = [];
  #next = 0;

  /** Takes the state of a key that was just made from `seed`, and gives the one for the key to hold. */
  lend(state: SecretState, seed: Uint8Array): SecretState {
    if (this.pause > 0) {
      this.pause--;
      return state;
    }
    const borrower = new Borrower(this, state, seed);
    this.#loans[this.#next]?.recall();
    this.#loans[this.#next] = borrower;
    this.#next = (this.#next + 1) % OPEN_LOANS;
    return borrower;
  }
}
