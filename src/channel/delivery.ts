// Buffers in the kernel and on the way can hide megabytes from a sender, so that a slow link looks
// like a dead one. This keeps track of how much silence the data that was sent can explain.
import type { Link } from './link.js';

/** The slowest link that is served carries this much in one timeout. */
const BYTES_PER_TIMEOUT = 128 << 10;
/** The most that is taken to be on its way. A Linux socket holds up to 4 MiB. */
const MOST_HIDDEN_BYTES = 8 << 20;
/**
 * Where the transport has pings, one follows each stretch of data, and its pong shows progress. A
 * stretch is a sixteenth of all that was sent, within these bounds, so that bulk pays little for it.
 */
const STRETCH_BYTES = { least: 256 << 10, most: 1 << 20 };
/** Well below the 60 unsent pongs at which `ws` hangs up. */
const MOST_PINGS = 32;

/** Amounts are sums of `holdingCost` over the records of messages. */
export class Delivery {
  sent = 0;
  /** How much the peer is known to have received. */
  confirmed = 0;
  readonly #link: Link | undefined;
  readonly #bytesPerMillisecond: number;
  /** What had been sent at each ping that is not yet answered. */
  #pings: number[] = [];
  /** What the slowest link would still have held at the time `#since`. */
  #hidden = 0;
  #since = 0;

  /** Pings on `link`, if one is given. */
  constructor(timeout: number, link: Link | undefined) {
    this.#bytesPerMillisecond = BYTES_PER_TIMEOUT / timeout;
    this.#link = link;
  }

  /** Whether the peer answers pings, and has some left to answer. */
  get awaitsPong(): boolean {
    return this.confirmed > 0 && this.#pings.length > 0;
  }

  /** Whether so little may be on its way that any link will soon have carried it. */
  get isNearlyDone(): boolean {
    return this.#unseen < STRETCH_BYTES.least;
  }

  /** How many further timeouts may pass in silence while data is on its way. */
  get spareTimeouts(): number {
    return Math.round(this.#unseen / BYTES_PER_TIMEOUT);
  }

  add(amount: number): void {
    this.sent += amount;
    this.#drain();
    this.#hidden = Math.min(this.#hidden + amount, MOST_HIDDEN_BYTES);
    this.#pingIfDue();
  }

  confirm(amount: number): void {
    if (!(amount > this.confirmed && amount <= this.sent)) return;
    this.confirmed = amount;
    this.#pings = this.#pings.filter((mark) => mark > amount);
    this.#pingIfDue();
  }

  /** What may have to arrive before the peer next shows progress. */
  get #unseen(): number {
    this.#drain();
    return Math.min(this.#hidden, (this.#pings[0] ?? this.sent) - this.confirmed);
  }

  #drain(): void {
    const now = performance.now();
    this.#hidden = Math.max(0, this.#hidden - (now - this.#since) * this.#bytesPerMillisecond);
    this.#since = now;
  }

  #pingIfDue(): void {
    const unmarked = this.sent - (this.#pings.at(-1) ?? this.confirmed);
    const stretch = Math.min(Math.max(STRETCH_BYTES.least, this.sent / 16), STRETCH_BYTES.most);
    if (!this.#link || unmarked < stretch || this.#pings.length >= MOST_PINGS) return;
    this.#pings.push(this.sent);
    this.#link.ping(this.sent);
  }
}
