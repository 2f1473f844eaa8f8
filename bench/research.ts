// What `keyGenerator` saves, and how long `searchParameters` takes and holds the thread.
import { type Backend, type KemName, type KeyPair, loadKem } from 'lattice-kem';
import { keyGenerator, type SearchGoal, searchParameters } from 'lattice-kem/research';
import { interleave, type Task, timeCalls } from './lib/interleave.js';
import { ratioByRound, summarize } from './lib/statistics.js';
import { formatNumber, formatSummary, formatTable, LEGEND } from './lib/table.js';

const SCHEMES: KemName[] = ['Frodo-Recommended', 'NewHope-USENIX', 'NewHope-USENIX-Tor'];
/** With none named, the addon runs where there is one. */
const BACKENDS: (Backend | undefined)[] = ['wasm-simd', undefined];
const KINDS: SearchGoal['kind'][] = ['ring', 'e8', 'frodo', 'frodokem'];
/** Quantum bits and log2 of failure: anything, an everyday goal, and one that needs wide noise. */
const GOALS = [
  [0, 0],
  [128, -128],
  [270, -20],
] as const;

const keyTask = (generate: () => KeyPair): Task => ({
  batchMs: 20,
  run: (count) => timeCalls(count, () => generate().secretKey.destroy()),
});

async function generatorRow(name: KemName, backend: Backend | undefined): Promise<string[]> {
  const kem = await loadKem(name, { backend });
  const [fresh, kept] = [
    keyTask(kem.generateKeyPair),
    keyTask(keyGenerator(kem, { maxAgeMs: 60_000 })),
  ];
  const times = await interleave([fresh, kept], {
    seconds: 2,
    minimumRounds: 10,
    warmUpBatches: 10,
  });
  return [
    name,
    kem.backend,
    ...[fresh, kept].map((task) => formatSummary(summarize(times(task)), ' µs')),
    formatSummary(ratioByRound(times(fresh), times(kept)), 'x'),
    name === 'Frodo-Recommended' && backend ? '4x' : '',
  ];
}

async function searchRow(
  kind: SearchGoal['kind'],
  [minQuantumBits, maxLog2Failure]: (typeof GOALS)[number],
): Promise<string[]> {
  const start = performance.now();
  let [last, longest] = [start, 0];
  function onProgress(): void {
    const now = performance.now();
    [last, longest] = [now, Math.max(longest, now - last)];
  }
  const found = await searchParameters({ kind, minQuantumBits, maxLog2Failure, onProgress });
  const times = [`${formatNumber(longest)} ms`, `${formatNumber((last - start) / 1000)} s`];
  return [kind, ...[minQuantumBits, maxLog2Failure, found.length].map(String), ...times, '60 s'];
}

const generators = [['Scheme', 'Backend', 'generateKeyPair', 'keyGenerator', 'Ratio', 'Target']];
for (const name of SCHEMES) {
  for (const backend of BACKENDS) generators.push(await generatorRow(name, backend));
}
console.log(`${formatTable(generators, 2)}\n${LEGEND}\n`);

const searches = [['Search', 'Bits', 'Failure', 'Sets', 'Longest slice', 'Time', 'Target']];
for (const kind of KINDS) {
  for (const goal of GOALS) searches.push(await searchRow(kind, goal));
}
console.log(formatTable(searches));
