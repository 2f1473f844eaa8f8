// A machine's speed drifts by the second, so things to be compared take turns in short batches.

/** Does the work `count` times, and returns the milliseconds that took. */
export type Timer = (count: number) => number | Promise<number>;

/** Looks up a task's microseconds per repetition, one figure per round. */
export type Samples = (task: Task) => readonly number[];

export interface Task {
  readonly run: Timer;
  /** How long one batch should last. It never holds less than one repetition. */
  readonly batchMs: number;
}

export interface Plan {
  /** Rounds go on until this much time has passed and `minimumRounds` are done. */
  readonly seconds: number;
  readonly minimumRounds?: number;
  /** Batches to discard first, in which engines compile their optimised code. */
  readonly warmUpBatches?: number;
}

export function timeCalls(count: number, step: (index: number) => unknown): number {
  const start = performance.now();
  for (let index = 0; index < count; index++) step(index);
  return performance.now() - start;
}

export async function timeAsyncCalls(
  count: number,
  step: (index: number) => unknown,
): Promise<number> {
  const start = performance.now();
  for (let index = 0; index < count; index++) await step(index);
  return performance.now() - start;
}

/**
 * Never shrinks, since a slow batch means an interruption. Growth is capped because a coarse clock
 * can report a short batch as taking no time.
 */
function nextCount(count: number, elapsedMs: number, batchMs: number): number {
  return Math.max(count, Math.round(count * Math.min(batchMs / elapsedMs, 8)));
}

/** Warms a task up, and returns the number of repetitions that fills one batch. */
async function warmUp(task: Task, batches: number): Promise<number> {
  let count = 1;
  for (let spent = 0; spent < batches * task.batchMs; ) {
    const elapsed = await task.run(count);
    spent += elapsed;
    count = nextCount(count, elapsed, task.batchMs);
  }
  return count;
}

/** A fresh order each round, so that no task always inherits the same one's garbage and caches. */
function shuffled<Item>(items: readonly Item[]): Item[] {
  const order: Item[] = [];
  for (const item of items) order.splice(Math.floor(Math.random() * (order.length + 1)), 0, item);
  return order;
}

export async function interleave(
  tasks: readonly Task[],
  { seconds, minimumRounds = 7, warmUpBatches = 4 }: Plan,
): Promise<Samples> {
  const states = new Map<Task, { count: number; samples: number[] }>();
  for (const task of tasks) {
    states.set(task, { count: await warmUp(task, warmUpBatches), samples: [] });
  }

  const end = performance.now() + seconds * 1000;
  for (let round = 0; round < minimumRounds || performance.now() < end; round++) {
    // Engines finish some collections and compilations only from the event loop.
    await new Promise((resume) => setTimeout(resume));
    for (const [task, state] of shuffled([...states])) {
      const elapsed = await task.run(state.count);
      state.samples.push((elapsed * 1000) / state.count);
      state.count = nextCount(state.count, elapsed, task.batchMs);
    }
  }
  return (task) => {
    const state = states.get(task);
    if (!state) throw new RangeError('That task was not part of the run.');
    return state.samples;
  };
}
