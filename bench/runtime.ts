// How the package behaves in a process: its first exchange, its use of threads, and its memory.
import {
  describeEnvironment,
  environment,
  noticeOnce,
  print,
  runCommand,
  selectParts,
  showProgress,
  writeJson,
} from './lib/command.js';
import { loadBackends } from './lib/suite.js';
import { LEGEND } from './lib/table.js';
import { formatColdStart, measureColdStart } from './runtime/cold-start.js';
import { formatMemory, measureMemory } from './runtime/memory.js';
import { formatScaling, measureScaling } from './runtime/threads.js';

const PARTS = ['start', 'threads', 'memory'] as const;
const USAGE = `npm run bench:runtime -- [part...] [options]
  part           ${PARTS.join(', ')}; the default is all`;

await runCommand(USAGE, async ({ filters, seconds, json }) => {
  const parts = selectParts(filters, PARTS);
  const where = environment();
  print(`${describeEnvironment(where)}\n${LEGEND}`);
  const kems = await loadBackends('ML-KEM-768', {
    backends: ['native-avx2', 'wasm-simd'],
    notice: noticeOnce(),
  });
  const backends = kems.map(({ backend }) => backend);

  async function onEachBackend<Result>(
    title: string,
    measure: (backend: string) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const backend of backends) {
      showProgress(`${title}, ${backend}`);
      results.push(await measure(backend));
    }
    return results;
  }

  const results: Partial<Record<(typeof PARTS)[number], unknown>> = {};
  if (parts.includes('start')) {
    showProgress('Cold start');
    const starts = await measureColdStart(backends, seconds ?? 10);
    print(formatColdStart(starts));
    results.start = starts;
  }
  if (parts.includes('threads')) {
    const scaling = await onEachBackend('Threads', (name) => measureScaling(name, seconds ?? 6));
    print(formatScaling(scaling));
    results.threads = scaling;
  }
  if (parts.includes('memory')) {
    const traces = (await onEachBackend('Memory', measureMemory)).flat();
    print(formatMemory(traces));
    results.memory = traces;
  }
  writeJson(json, { ...where, ...results });
});
