import { availableParallelism } from 'node:os';
import type { Backend, KemName } from 'lattice-kem';
import type * as Hpke from 'lattice-kem/hpke';
import { interleave, type Task, timeAsyncCalls, timeCalls } from '../lib/interleave.js';
import { quantile } from '../lib/statistics.js';
import { type Build, type Library, loadOn, type Row } from '../lib/subject.js';
import { formatNumber, formatSpeedUp, formatTime } from '../lib/table.js';
import { withProgram } from '../program.js';

export const PARTS = ['decapsulate', 'encapsulate', 'open', 'lone', 'line', 'program'] as const;

export interface Job {
  readonly part: (typeof PARTS)[number];
  readonly builds: readonly {
    name: string;
    backend: Backend;
    folders: readonly [string, string];
  }[];
  readonly program: string | undefined;
  readonly seconds: number | undefined;
}

const AT_ONCE = 256;
const BATCH_MS = 15;
const CORES = availableParallelism() === 1 ? 'one core' : `${availableParallelism()} cores`;

type Operation = 'decapsulate' | 'encapsulate' | 'open';

/** One kind of call in both forms. Call `index` has an input of its own. */
interface Calls {
  inLoop(count: number): number | Promise<number>;
  later(index: number): Promise<unknown>;
}

async function callsOf(
  operation: Operation,
  scheme: KemName,
  build: Build,
  library?: Library,
): Promise<Calls> {
  const kem = await loadOn(build, scheme, library);
  const { publicKey, secretKey } = kem.generateKeyPair();
  // A slow scheme makes do with fewer inputs.
  const length = scheme.startsWith('Frodo') ? 8 : AT_ONCE;
  const inputs: Uint8Array[] = [];
  const input = (index: number) => inputs[index % length] as Uint8Array;
  if (operation === 'open') {
    const { seal, open } = await (library ?? build.ours).import<typeof Hpke>('lattice-kem/hpke');
    while (inputs.length < length) inputs.push(await seal(kem, publicKey, new Uint8Array(100)));
    const later = (index: number) => open(kem, secretKey, input(index));
    return { inLoop: (count) => timeAsyncCalls(count, later), later };
  }
  if (operation === 'encapsulate') {
    while (inputs.length < length) inputs.push(kem.generateKeyPair().publicKey);
    return {
      inLoop: (count) => timeCalls(count, (index) => kem.encapsulate(input(index))),
      later: (index) => kem.encapsulateAsync(input(index)),
    };
  }
  while (inputs.length < length) inputs.push(kem.encapsulate(publicKey).ciphertext);
  return {
    inLoop: (count) => timeCalls(count, (index) => kem.decapsulate(input(index), secretKey)),
    later: (index) => kem.decapsulateAsync(input(index), secretKey),
  };
}

function all({ later }: Calls, count: number): Promise<unknown> {
  const promises: Promise<unknown>[] = [];
  while (promises.length < count) promises.push(later(promises.length));
  return Promise.all(promises);
}

/** A repetition is one call, and so takes its share of a whole `Promise.all`. */
function atOnce(calls: Calls): Task {
  return {
    batchMs: BATCH_MS,
    async run(count) {
      const rounds = Math.ceil(count / AT_ONCE);
      const elapsed = await timeAsyncCalls(rounds, () => all(calls, AT_ONCE));
      return (elapsed * count) / (rounds * AT_ONCE);
    },
  };
}

const isNative = ({ backend }: Build): boolean => backend.startsWith('native');

async function together(operation: Operation, builds: Build[], seconds = 0.4): Promise<Row[]> {
  const rows = [[`${AT_ONCE} × ${operation}, ${CORES}`, '', 'loop, µs', 'at once, µs', 'speed-up']];
  const threaded = builds.filter(isNative);
  // Only the addon has threads, and only its first build runs the slow scheme.
  const fast = availableParallelism() > 1 ? threaded : builds.filter(({ name }) => name !== 'wasm');
  const cases: [KemName, Build[]][] = [
    ['X-Wing', operation === 'open' ? fast.slice(0, 1) : fast],
    ['ML-KEM-768', operation === 'open' ? threaded.slice(0, 1) : threaded],
    ['FrodoKEM-976-AES', operation === 'open' ? [] : threaded.slice(0, 1)],
  ];
  for (const [scheme, chosen] of cases) {
    for (const build of chosen) {
      const { inLoop } = await callsOf(operation, scheme, build, build.other);
      const loop = { run: inLoop, batchMs: BATCH_MS };
      const batch = atOnce(await callsOf(operation, scheme, build));
      const samples = await interleave([loop, batch], { seconds, minimumRounds: 5 });
      const times = [loop, batch].map((task) => formatTime(samples, task));
      rows.push([scheme, build.name, ...times, formatSpeedUp(samples, batch, loop)]);
    }
  }
  return rows;
}

async function lone(builds: Build[], seconds = 0.5): Promise<Row[]> {
  const rows = [['A lone awaited call of ML-KEM-768', '', 'synchronous, µs', 'more when awaited']];
  for (const build of builds.filter((one) => one === builds[0] || one.name === 'wasm-simd')) {
    for (const operation of ['decapsulate', 'encapsulate'] as const) {
      const { inLoop, later } = await callsOf(operation, 'ML-KEM-768', build);
      const now: Task = { run: inLoop, batchMs: BATCH_MS };
      const awaited: Task = { run: (count) => timeAsyncCalls(count, later), batchMs: BATCH_MS };
      const samples = await interleave([now, awaited], { seconds });
      const excess = samples(awaited).map((time, round) => time - (samples(now)[round] as number));
      rows.push([
        operation,
        build.name,
        formatTime(samples, now),
        quantile(excess, 0.5).toFixed(2),
      ]);
    }
  }
  return rows;
}

function heldBytes(): number {
  globalThis.gc?.();
  globalThis.gc?.(); // The first only starts to free the buffers.
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function line([build]: Build[]): Promise<Row[]> {
  const rows = [[`Waiting ML-KEM-768 calls, ${CORES}`, '', 'µs each', 'bytes each']];
  const calls = await callsOf('decapsulate', 'ML-KEM-768', build as Build);
  await all(calls, 5000);
  for (const count of [10_000, 30_000, 100_000]) {
    const elapsed = await timeAsyncCalls(1, () => all(calls, count));
    const before = heldBytes();
    const waiting = all(calls, count);
    const held = heldBytes() - before;
    await waiting;
    const figures = [(1000 * elapsed) / count, held / count].map(formatNumber);
    rows.push([String(count), build?.name ?? '', ...figures]);
  }
  return rows;
}

async function besideProgram(path: string, builds: Build[], seconds = 3): Promise<Row[]> {
  const rows = [[`ML-KEM-768 decapsulation, ${CORES}`, '', 'µs', 'speed-up']];
  const entrants: [string, string, Task][] = [];
  for (const build of builds.filter(isNative)) {
    const calls = await callsOf('decapsulate', 'ML-KEM-768', build);
    entrants.push(['in a loop', build.name, { run: calls.inLoop, batchMs: BATCH_MS }]);
    entrants.push([`${AT_ONCE} at once`, build.name, atOnce(calls)]);
  }
  await withProgram(path, async (peer) => {
    entrants.unshift(['the program', '', peer]);
    const samples = await interleave(
      entrants.map(([, , task]) => task),
      { seconds },
    );
    for (const [label, name, task] of entrants) {
      rows.push([label, name, formatTime(samples, task), formatSpeedUp(samples, task, peer)]);
    }
  });
  return rows;
}

export function measurePart({ part, program, seconds }: Job, builds: Build[]): Promise<Row[]> {
  if (part === 'lone') return lone(builds, seconds);
  if (part === 'line') return line(builds);
  if (part === 'program') return besideProgram(program as string, builds, seconds);
  return together(part, builds, seconds);
}
