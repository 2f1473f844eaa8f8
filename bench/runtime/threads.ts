import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { interleave, type Task } from '../lib/interleave.js';
import { ratioByRound, type Summary, summarize } from '../lib/statistics.js';
import { formatSummary, formatTable } from '../lib/table.js';
import { compileScript } from './compile.js';

export interface Scaling {
  readonly backend: string;
  /** Exchanges per second. */
  readonly oneThread: Summary;
  readonly twoThreads: Summary;
  readonly speedUp: Summary;
  /** Processes share nothing, so this is the most that the machine gives. */
  readonly speedUpOfProcesses: Summary;
}

/** One repetition is an exchange in each of the workers, timed until the last one answers. */
function inParallel(workers: readonly (Worker | ChildProcess)[]): Task {
  return {
    batchMs: 100,
    async run(count) {
      const start = performance.now();
      for (const worker of workers) {
        if (worker instanceof Worker) worker.postMessage(count);
        else worker.send(count);
      }
      await Promise.all(workers.map((worker) => once(worker, 'message')));
      return performance.now() - start;
    },
  };
}

export async function measureScaling(backend: string, seconds: number): Promise<Scaling> {
  const script = await compileScript('threads-worker');
  const threads = [0, 1].map(() => new Worker(script, { argv: [backend], execArgv: [] }));
  const processes = [0, 1].map(() => fork(script, [backend], { execArgv: [] }));
  try {
    const tasks = [
      inParallel(threads),
      inParallel(threads.slice(0, 1)),
      inParallel(processes),
      inParallel(processes.slice(0, 1)),
    ] as const;
    const [twoThreads, oneThread, twoProcesses, oneProcess] = tasks;
    const samples = await interleave(tasks, { seconds, minimumRounds: 7, warmUpBatches: 5 });
    const rates = (task: Task, workers: number): number[] =>
      samples(task).map((microseconds) => (workers * 1e6) / microseconds);
    return {
      backend,
      oneThread: summarize(rates(oneThread, 1)),
      twoThreads: summarize(rates(twoThreads, 2)),
      speedUp: ratioByRound(rates(twoThreads, 2), rates(oneThread, 1)),
      speedUpOfProcesses: ratioByRound(rates(twoProcesses, 2), rates(oneProcess, 1)),
    };
  } finally {
    for (const child of processes) child.kill();
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

export function formatScaling(results: readonly Scaling[]): string {
  return formatTable([
    ['ML-KEM-768 exchanges per second', 'one thread', 'two threads', 'speed-up', 'with processes'],
    ...results.map(({ backend, oneThread, twoThreads, speedUp, speedUpOfProcesses }) => [
      `  ${backend}`,
      formatSummary(oneThread),
      formatSummary(twoThreads),
      formatSummary(speedUp, 'x'),
      formatSummary(speedUpOfProcesses, 'x'),
    ]),
  ]);
}
