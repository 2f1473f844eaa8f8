import { run } from '../../scripts/lib/process.js';
import { formatTable } from '../lib/table.js';
import { compileScript } from './compile.js';
import type { MemoryReading } from './memory-process.js';

/** An exchange is three operations, so the first of these is a million. */
const LOADS = [
  ['ML-KEM-768', 'exchanges', 333_340],
  ['X-Wing', 'precomputed keys', 10_000],
  ['FrodoKEM-640-SHAKE', 'precomputed keys', 10_000],
] as const;

export interface MemoryTrace {
  readonly load: string;
  readonly readings: readonly MemoryReading[];
}

export async function measureMemory(backend: string): Promise<MemoryTrace[]> {
  const script = await compileScript('memory-process');
  const traces: MemoryTrace[] = [];
  for (const [scheme, work, count] of LOADS) {
    const args = ['--expose-gc', script, backend, scheme, work, String(count)];
    const readings = JSON.parse(await run(process.execPath, args));
    traces.push({ load: `${count} ${scheme} ${work}, ${backend}`, readings });
  }
  return traces;
}

export function formatMemory(traces: readonly MemoryTrace[]): string {
  const mebibytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(2);
  return formatTable([
    ['MiB after each tenth of the work'],
    ...traces.flatMap(({ load, readings }) => [
      [`  ${load}, resident`, ...readings.map((reading) => mebibytes(reading.residentBytes))],
      [`  ${load}, live`, ...readings.map((reading) => mebibytes(reading.liveBytes))],
    ]),
  ]);
}
