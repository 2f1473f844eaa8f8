// The one queue of asynchronous work. It runs in microtasks, which cost a lone call next to nothing,
// but for no more than a slice of time in each turn of the event loop.
import { nextTurn } from './turn.js';

/** Node may run two slices between timers, one after I/O and one at the end of its turn. */
const SLICE_MS = 3;

let last: Promise<unknown> | undefined;
/** Pending from the start of a slice until the event loop has turned. */
let turn: Promise<void> | undefined;
let deadline = 0;

const ignore = (): void => {};

function endSlice(): void {
  deadline = -1;
}

function waitForSlice(): Promise<void> | undefined {
  const now = performance.now();
  if (turn) return now > deadline ? turn.then(waitForSlice) : undefined;
  deadline = now + SLICE_MS;
  turn = nextTurn(endSlice).then(() => {
    turn = undefined;
  });
  return undefined;
}

/** Runs `work` after all that was queued before it. */
export function enqueue<Result>(work: () => Result): Promise<Result> {
  const result = Promise.resolve(last).then(waitForSlice).then(work);
  last = result.then(ignore, ignore);
  return result;
}
