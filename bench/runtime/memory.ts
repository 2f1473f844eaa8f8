import { run } from '../../scripts/lib/process.js';
import { formatTable } from '../lib/table.js';
import { compileScript } from './compile.js';
import type { MemoryReading } from './memory-process.js';

export interface MemoryTrace {
  readonly backend: string;
  readonly readings: readonly MemoryReading[];
}

export async function measureMemory(backend: string): Promise<MemoryTrace> {
  const script = await compileScript('memory-process');
  const output = await run(process.execPath, ['--expose-gc', script, backend]);
  return { backend, readings: JSON.parse(output) };
}

export function formatMemory(traces: readonly MemoryTrace[]): string {
  const mebibytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(2);
  const marks = traces[0]?.readings.map(({ operations }) => `${Math.round(operations / 1000)}k`);
  return formatTable([
    ['MiB after so many ML-KEM-768 operations', ...(marks ?? [])],
    ...traces.flatMap(({ backend, readings }) => [
      [`  ${backend}, resident`, ...readings.map((reading) => mebibytes(reading.residentBytes))],
      [`  ${backend}, live`, ...readings.map((reading) => mebibytes(reading.liveBytes))],
    ]),
  ]);
}
