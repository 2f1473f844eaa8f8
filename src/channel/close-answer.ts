import type { Inbox } from './inbox.js';
import type { Outbox } from './outbox.js';
import { nextTask, startTimer, type Timer } from './waiting.js';

/** The part of `closeTimeout` after which a quiet side answers, so that the peer is still waiting. */
const QUIET_SHARE = 0.75;

/**
 * Decides when to answer the peer's close for the application: when its loop has ended, or when the
 * loop has long sent nothing and seems to owe no reply. A loop that may owe one is never cut off. If
 * it takes too long the peer times out, where an answer would pass a lost reply off as a clean end.
 */
export class CloseAnswer {
  readonly #inbox: Inbox;
  readonly #outbox: Outbox;
  readonly #quietTime: number;
  readonly #answer: () => void;
  #timer: Timer | undefined;
  #isQuiet = false;

  constructor(inbox: Inbox, outbox: Outbox, closeTimeout: number, answer: () => void) {
    this.#inbox = inbox;
    this.#outbox = outbox;
    this.#quietTime = QUIET_SHARE * closeTimeout;
    this.#answer = answer;
    this.restart();
  }

  /** To be called when the peer is given a reason to go on waiting. */
  restart(): void {
    this.stop();
    this.#timer = startTimer(this.#quietTime, () => {
      this.#isQuiet = true;
      this.check();
    });
  }

  check(): void {
    const inbox = this.#inbox;
    if (inbox.isBeingRead) {
      // It has answered the last message, or it passes over messages without answering them.
      const owesNothing = inbox.isEmpty ? inbox.unanswered === 0 : inbox.unanswered > 1;
      if (this.#isQuiet && owesNothing && !this.#outbox.hasMessages) this.#answer();
    } else if (inbox.wasReadToEnd) {
      this.#answer();
    } else {
      // A loop may be about to begin, or whoever left one may be about to abort.
      nextTask().then(() => inbox.isBeingRead || this.#answer());
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#isQuiet = false;
  }
}
