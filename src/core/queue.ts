// The one queue of asynchronous work. It runs in microtasks, which cost a lone call next to nothing,
// but for no more than a slice of time in each turn of the event loop.
import { nextTurn } from './turn.js';

/** Node may run two slices between timers, one after I/O and one at the end of its turn. */
const SLICE_MS = 3;

let queued: (() => void)[] = [];
let draining = false;
/** Pending from the start of a slice until the event loop has turned. */
let turn: Promise<void> | undefined;
let deadline = 0;

function endSlice(): void {
  deadline = -1;
}

function endTurn(): void {
  turn = undefined;
}

/** It pauses before each piece of work, so what callers do with their results counts as time too. */
async function drain(): Promise<void> {
  draining = true;
  for (let round = queued; round.length; round = queued) {
    queued = [];
    for (const work of round) {
      await 0;
      if (performance.now() > deadline) await turn;
      if (!turn) {
        deadline = performance.now() + SLICE_MS;
        // A test environment may lack the means to wait for a turn, and then nothing waits.
        turn = nextTurn(endSlice).then(endTurn, endTurn);
      }
      work();
    }
  }
  draining = false;
}

/** Runs `work`, which must not throw, after all that was queued before it. */
export function schedule(work: () => void): void {
  queued.push(work);
  if (!draining) void drain();
}

/** As `schedule`, for work that has a result or may throw. */
export function enqueue<Result>(work: () => Result): Promise<Result> {
  return new Promise<void>(schedule).then(work);
}
