// Each target is a ratio of two timers, in each column.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Kem, KemName } from 'lattice-kem';
import { showProgress } from '../lib/command.js';
import { checkAgreement, exchangeTimer, importedTimers, type Timer } from '../lib/contender.js';
import { interleave } from '../lib/interleave.js';
import { ratioByRound, type Summary, summarize } from '../lib/statistics.js';
import { formatNumber, formatSummary, formatTable } from '../lib/table.js';
import { COLUMN_NAMES, type Column, loadReleased } from './columns.js';

type Work = 'exchange' | 'encapsulation' | 'encapsulation and decapsulation';
type Rival = 'mlkem-native' | 'released' | 'an imported key';

/** The goals are for the SIMD module, for AVX2, and for both builds with AVX-512. */
const TARGETS: readonly (readonly [KemName, Work, Rival, readonly (number | undefined)[]])[] = [
  ['ML-KEM-768', 'exchange', 'mlkem-native', [undefined, 1.35, 1.7]],
  ['ML-KEM-768', 'exchange', 'released', [1.15, 1.1, 1.4]],
  ['X-Wing', 'exchange', 'released', [1.15, 1.1, 1.25]],
  ['NewHope-1024-CCA', 'exchange', 'released', [1.1, 1.1, 1.35]],
  ['X-Wing', 'encapsulation', 'an imported key', [1.7, 1.7, 1.7]],
  ['FrodoKEM-976-SHAKE', 'encapsulation and decapsulation', 'an imported key', [4.5, 3.5, 2.5]],
  ['FrodoKEM-976-AES', 'encapsulation and decapsulation', 'an imported key', [4.5]],
];

/** Long enough for a batch to take in its share of garbage collection. */
const BATCH_MS = 50;

export interface Cell {
  readonly column: Column['name'];
  readonly goal: number | undefined;
  readonly speedUp: Summary;
  readonly microseconds: Summary;
}

export interface TargetRow {
  readonly work: string;
  readonly rival: Rival;
  readonly cells: readonly Cell[];
}

/** A peer in another process, which times itself. */
async function startProgram(path: string): Promise<{ timer: Timer; stop(): void }> {
  const child = spawn(path, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  child.stdin.on('error', () => {}); // its missing answer is reported below
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function timer(count: number): Promise<number> {
    child.stdin.write(`${count}\n`);
    const milliseconds = Number((await lines.next()).value);
    if (!(milliseconds > 0)) throw new Error(`${path} did not answer with a time.`);
    return milliseconds;
  }
  return { timer, stop: () => child.kill() };
}

function importedTimer(kem: Kem, work: Work, precompute: boolean): Timer {
  const { encapsulate, decapsulate } = importedTimers(kem, precompute);
  return work === 'encapsulation'
    ? encapsulate
    : (count) => encapsulate(count) + decapsulate(count);
}

async function releasedTimer(kem: Kem): Promise<Timer> {
  const released = await loadReleased(kem.name as KemName, kem.backend);
  await checkAgreement(released, kem);
  return exchangeTimer(released);
}

export async function measureTargets(
  columns: readonly Column[],
  seconds: number,
  programPath: string | undefined,
): Promise<TargetRow[]> {
  const program = programPath === undefined ? undefined : await startProgram(programPath);
  const rivalTimers = {
    'mlkem-native': () => program?.timer,
    released: releasedTimer,
    'an imported key': (kem: Kem, work: Work) => importedTimer(kem, work, false),
  };
  const rows: TargetRow[] = [];
  try {
    for (const [scheme, work, rival, goals] of TARGETS) {
      const title = `${scheme} ${work}${work === 'exchange' ? '' : ', precomputed'}`;
      showProgress(`${title}, against ${rival}`);
      const pairs = [];
      for (const { name, load } of columns) {
        const kem = await load(scheme);
        const ours = work === 'exchange' ? exchangeTimer(kem) : importedTimer(kem, work, true);
        const theirs = await rivalTimers[rival](kem, work);
        if (!theirs) continue;
        const task = (run: Timer) => ({ run, batchMs: BATCH_MS });
        pairs.push({ name, ours: task(ours), theirs: task(theirs) });
      }
      const samples = await interleave(
        pairs.flatMap(({ ours, theirs }) => [ours, theirs]),
        { seconds: pairs.length > 0 ? seconds : 0, minimumRounds: 7, warmUpBatches: 4 },
      );
      const cells = pairs.map(({ name, ours, theirs }) => ({
        column: name,
        goal: goals[Math.min(COLUMN_NAMES.indexOf(name), 2)],
        speedUp: ratioByRound(samples(theirs), samples(ours)),
        microseconds: summarize(samples(ours)),
      }));
      rows.push({ work: title, rival, cells });
    }
  } finally {
    program?.stop();
  }
  return rows;
}

function formatCell(cell: Cell | undefined): string[] {
  if (!cell) return ['unmeasured', '', ''];
  const { speedUp, goal, microseconds } = cell;
  const verdict =
    goal === undefined ? '' : `${speedUp.median < goal ? 'SHORT of' : 'meets'} ${goal}`;
  return [formatSummary(speedUp, 'x'), verdict, formatNumber(microseconds.median)];
}

export function formatTargets(rows: readonly TargetRow[]): string {
  return formatTable(
    [
      ['Work', 'Against', ...COLUMN_NAMES.flatMap((name) => [name, 'target', 'µs'])],
      ...rows.map(({ work, rival, cells }) => [
        work,
        rival,
        ...COLUMN_NAMES.flatMap((name) => formatCell(cells.find(({ column }) => column === name))),
      ]),
    ],
    2,
  );
}
