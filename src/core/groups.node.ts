// In the addon, calls that wait for the same kernel and operation run as batches: a small one on the
// calling thread, and any more on the thread pool.
import { allocating, type Batches } from '../backends/host.js';
import { KemError } from '../base/errors.js';
import { type Job, layOutBatch } from './batch.js';
import { runLater as runAlone } from './groups.js';
import { type Call, type Kernel, type Layout, type Operation, run } from './kernel.js';
import { schedule } from './queue.js';

/** `KEM_GROUP` in native/api/construction.h: so many jobs fill the vector lanes. */
const GROUP = 8;
/** What a thread takes at once. They bound its memory, and the wait of other users of the pool. */
const MOST_BATCHES = 8;
const MOST_JOBS = 128;

/** The calls that wait for one operation of one kernel. */
interface Line {
  readonly kernel: Kernel;
  readonly batches: Batches;
  readonly operation: Operation;
  readonly batchSize: number;
  /** Those before `head` have been taken. */
  jobs: Job[];
  head: number;
}

const lines = new WeakMap<Kernel, Line[]>();
/** The lines that wait for a thread, in turn. Any other line with jobs has its place in the queue. */
const forPool = new Set<Line>();

const waiting = ({ jobs, head }: Line): number => jobs.length - head;

function lineFor(kernel: Kernel, batches: Batches, operation: Operation): Line {
  let own = lines.get(kernel);
  if (!own) {
    own = [];
    lines.set(kernel, own);
  }
  own[operation] ??= {
    kernel,
    batches,
    operation,
    batchSize: batches.batchSize(kernel.context),
    jobs: [],
    head: 0,
  };
  return own[operation];
}

function take(line: Line, count: number): Job[] {
  const taken = line.jobs.slice(line.head, line.head + count);
  line.head += taken.length;
  // Moving the rest only when half has gone keeps the whole time linear.
  if (line.head >= waiting(line)) {
    line.jobs = line.jobs.slice(line.head);
    line.head = 0;
  }
  return taken;
}

function runHere({ kernel, batches, operation }: Line, jobs: Job[]): void {
  try {
    const [first] = jobs as [Job];
    if (jobs.length === 1) {
      first.resolve(run(kernel, first.call));
      return;
    }
    const batch = layOutBatch(kernel, kernel.layouts[operation] as Layout, jobs);
    kernel.host.withScratch(batch.length, (scratch) => {
      batches.runBatch(batch.write(scratch), operation, jobs.length);
      batch.settle(scratch);
    });
  } catch (error) {
    for (const job of jobs) job.reject(error);
  }
}

async function runOnThread({ kernel, batches, operation }: Line, jobs: Job[]): Promise<void> {
  try {
    const batch = layOutBatch(kernel, kernel.layouts[operation] as Layout, jobs);
    await batches.withThread(batch.length, async (scratch) => {
      if (await batches.startBatch(batch.write(scratch), operation, jobs.length)) {
        return batch.settle(scratch);
      }
      throw new KemError('ERR_BACKEND_UNAVAILABLE', 'The thread pool cancelled the call.');
    });
  } catch (error) {
    for (const job of jobs) job.reject(error);
  }
}

/** Shares each line out evenly among the idle threads. A line with jobs left goes to the back. */
function feedPool(): void {
  for (const line of forPool) {
    const { idle } = line.batches.threads();
    if (!idle) return;
    const step = Math.min(line.batchSize, GROUP);
    const share = step * Math.ceil(waiting(line) / idle / step);
    const jobs = take(line, Math.min(share, MOST_BATCHES * line.batchSize, MOST_JOBS));
    forPool.delete(line);
    if (waiting(line)) forPool.add(line);
    void runOnThread(line, jobs).then(feedPool);
  }
}

function serve(line: Line): void {
  if (waiting(line) > line.batchSize && line.batches.threads().total) {
    forPool.add(line);
    feedPool();
  } else {
    runHere(line, take(line, line.batchSize));
    if (waiting(line)) schedule(() => serve(line));
  }
}

/** As `run`, when the call's turn comes. Its inputs must not change until then. */
export function runLater<Result>(kernel: Kernel, call: Call<Result>): Promise<Result> {
  const { batches } = kernel.host;
  if (!batches) return runAlone(kernel, call);
  const line = lineFor(kernel, batches, call[0]);
  return new Promise((resolve, reject) => {
    line.jobs.push({ call, resolve, reject });
    if (waiting(line) === 1) schedule(() => serve(line));
  });
}

const SLAB_BYTES = 1 << 16;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

/**
 * A copy of public bytes, for a call that will wait. Copies share a buffer, which no caller sees,
 * since a buffer for each would cost a quarter as much as an ML-KEM decapsulation.
 */
export function copyForLater(bytes: Uint8Array): Uint8Array {
  if (slabUsed + bytes.length > slab.byteLength) {
    slab = allocating(() => new ArrayBuffer(Math.max(SLAB_BYTES, bytes.length)));
    slabUsed = 0;
  }
  const copy = new Uint8Array(slab, slabUsed, bytes.length);
  slabUsed += bytes.length;
  copy.set(bytes);
  return copy;
}
