export interface Deferred<Value> {
  readonly promise: Promise<Value>;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

/** Lets a promise reject with nobody waiting. Whoever does wait still gets the rejection. */
export function handled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

/** A promise that is settled from outside, and whose rejection counts as handled. */
export function defer<Value = void>(): Deferred<Value> {
  let resolve!: (value: Value) => void;
  let fail!: (error: unknown) => void;
  const promise = new Promise<Value>((...settlers) => {
    [resolve, fail] = settlers;
  });
  function reject(error: unknown): void {
    handled(promise);
    fail(error);
  }
  return { promise, resolve, reject };
}

/** Wakes the one caller who waits for some state to change, and who must then look at it again. */
export class Condition {
  #waiter: Deferred<void> | undefined;
  readonly notify = (): void => this.#waiter?.resolve();

  wait(): Promise<void> {
    this.#waiter = defer();
    return this.#waiter.promise;
  }
}

export type Timer = ReturnType<typeof setTimeout>;

/** `setTimeout` fires at once if given more than this. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export function startTimer(milliseconds: number, expire: () => void): Timer | undefined {
  return milliseconds > LONGEST_DELAY_MS ? undefined : setTimeout(expire, milliseconds);
}

/** Lets the event loop run, which awaiting a settled promise does not. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
}

/**
 * Reads the counter `progress` once a period, and calls `stalled` with the number of periods in a row
 * in which it has not changed. Counting periods, not time, means that a process which was blocked or
 * asleep reads its input before it blames the peer. Returns a function to stop watching.
 */
export function watchProgress(
  period: number,
  progress: () => number,
  stalled: (periods: number) => void,
): () => void {
  let last = progress();
  let periods = 0;
  const check = (): void => {
    timer = startTimer(period, check);
    periods = progress() === last ? periods + 1 : 0;
    last = progress();
    if (periods > 0) stalled(periods);
  };
  let timer = startTimer(period, check);
  return () => clearTimeout(timer);
}
