// Our share of Node's thread pool, and the scratch space of each thread.
import type { OwnedBytes } from '../base/types.js';
import type { Batches } from './host.js';

interface Builtins {
  'node:os': { availableParallelism(): number };
  'node:worker_threads': { isMainThread: boolean };
}

interface Runtime {
  env?: { UV_THREADPOOL_SIZE?: string };
  /** From Node 20.16. */
  getBuiltinModule?<Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined;
}

const DEFAULT_POOL_SIZE = 4;
/** The main thread cannot make calls and read results fast enough to feed more than these. */
const MOST_THREADS = 16;

/**
 * Only Node promises to finish a worker's tasks before it frees the worker's memory. Deno 2.9 crashes
 * if one is terminated with a task in flight, and it calls a web worker the main thread.
 */
function isPoolSafe(runtime: Runtime | undefined): boolean {
  if ('Deno' in globalThis) return false;
  return (
    !('Bun' in globalThis) || !!runtime?.getBuiltinModule?.('node:worker_threads')?.isMainThread
  );
}

/** One thread is left for files and DNS. On a single core, threads could only take turns. */
function usableThreads(): number {
  const runtime: Runtime | undefined = globalThis.process;
  if (!isPoolSafe(runtime)) return 0;
  const setting = runtime?.env?.UV_THREADPOOL_SIZE;
  const poolSize = setting === undefined ? DEFAULT_POOL_SIZE : Number.parseInt(setting, 10);
  const cores = runtime?.getBuiltinModule?.('node:os')?.availableParallelism() ?? poolSize;
  return cores > 1 && poolSize > 1 ? Math.min(cores, poolSize - 1, MOST_THREADS) : 0;
}

export function createPool(
  allocate: (length: number) => OwnedBytes,
): Pick<Batches, 'threads' | 'withThread'> {
  const spare: OwnedBytes[] = [];
  let total: number | undefined;
  let busy = 0;
  return {
    threads() {
      total ??= usableThreads();
      return { total, idle: total - busy };
    },
    async withThread(length, use) {
      let scratch = spare.pop();
      if (!scratch || scratch.length < length) scratch = allocate(length);
      busy++;
      try {
        await use(scratch);
      } finally {
        busy--;
        spare.push(scratch.fill(0, 0, length));
      }
    },
  };
}
