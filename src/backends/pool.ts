// Our share of Node's thread pool, and the scratch space of each thread.
import type { OwnedBytes } from '../base/types.js';
import type { Batches } from './host.js';

interface Runtime {
  env?: { UV_THREADPOOL_SIZE?: string };
  /** From Node 20.16. */
  getBuiltinModule?(name: 'node:os'): { availableParallelism(): number };
}

const DEFAULT_POOL_SIZE = 4;
/** The main thread cannot make calls and read results fast enough to feed more than these. */
const MOST_THREADS = 16;

/** One thread is left for files and DNS. On a single core, threads could only take turns. */
function usableThreads(): number {
  const runtime: Runtime | undefined = globalThis.process;
  // Deno has no such pool to size, and would stop to ask for permission to read the variable.
  const setting = 'Deno' in globalThis ? undefined : runtime?.env?.UV_THREADPOOL_SIZE;
  const poolSize = setting === undefined ? DEFAULT_POOL_SIZE : Number.parseInt(setting, 10);
  const cores = runtime?.getBuiltinModule?.('node:os').availableParallelism() ?? poolSize;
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
