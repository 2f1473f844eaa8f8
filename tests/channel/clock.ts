// A fake clock, light enough for millions of events. Minutes of a slow link take milliseconds.
import { onTestFinished } from 'vitest';

const realSetImmediate = setImmediate;
/** In the order in which they were set, which breaks ties. */
const timers = new Set<{ due: number; run(): void }>();
let time = 0;

export const now = () => time;
export const pendingTimers = () => timers.size;
export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export function resetClock() {
  timers.clear();
  time = 0;
}

function schedule(callback, delay = 0, ...args) {
  const timer = { due: time + delay, run: () => callback(...args) };
  timers.add(timer);
  return timer;
}

/** Replaces the global timers for the current test. */
export function useFakeClock() {
  const real = { setTimeout, clearTimeout, setImmediate };
  Object.assign(globalThis, {
    setTimeout: schedule,
    clearTimeout: (timer) => timers.delete(timer) || real.clearTimeout(timer),
    setImmediate: (callback) => schedule(callback),
  });
  onTestFinished(() => void Object.assign(globalThis, real));
  resetClock();
}

/** Runs timers, and all the promises that each sets off, until `isDone` or until none is left. */
export async function runClock(isDone = () => false, limit = 3_600_000) {
  for (const end = time + limit; time <= end; ) {
    await new Promise(realSetImmediate);
    if (isDone() || timers.size === 0) return;
    let next;
    for (const timer of timers) if (!next || timer.due < next.due) next = timer;
    timers.delete(next);
    time = next.due;
    next.run();
  }
}

/** Runs the clock until `promise` settles. Throws if nothing is left that could settle it. */
export async function settle(promise) {
  let isSettled = false;
  const mark = () => {
    isSettled = true;
  };
  promise.then(mark, mark);
  await runClock(() => isSettled);
  if (!isSettled) throw new Error('It hangs');
  return promise;
}
