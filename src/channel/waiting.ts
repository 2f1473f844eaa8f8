export interface Deferred<Value> {
  readonly promise: Promise<Value>;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

function ignore(): void {}

/** Lets a promise reject with nobody waiting. Whoever does wait still gets the rejection. */
export function handled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(ignore);
  return promise;
}

/** A promise that is settled from outside, and whose rejection counts as handled. */
export function defer<Value = void>(): Deferred<Value> {
  let resolve: (value: Value) => void = ignore;
  let reject: (error: unknown) => void = ignore;
  const promise = new Promise<Value>((...settlers) => {
    [resolve, reject] = settlers;
  });
  return {
    promise,
    resolve,
    reject(error) {
      handled(promise);
      reject(error);
    },
  };
}

/** Wakes everyone who waits for some state to change. They must look at that state again. */
export class Condition {
  #next: Deferred<void> | undefined;

  wait(): Promise<void> {
    this.#next ??= defer();
    return this.#next.promise;
  }

  readonly notify = (): void => {
    this.#next?.resolve();
    this.#next = undefined;
  };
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
