import { run } from '../scripts/lib/process.js';
import { compileScript } from './lib/compile.js';
import type { Subject } from './lib/subject.js';
import type { MemoryReading } from './memory/process.js';

/** An exchange is three operations, so the first of these is a million. */
const LOADS = [
  ['ML-KEM-768', 'exchanges', 333_340],
  ['X-Wing', 'precomputed keys', 10_000],
  ['FrodoKEM-640-SHAKE', 'precomputed keys', 2_000],
] as const;

const mebibytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(2);

export default {
  summary: 'memory over a million operations and thousands of dropped keys',
  async run({ builds, show }) {
    const script = await compileScript('memory/process');
    for (const backend of new Set(builds.map((build) => build.backend))) {
      const rows = [[`MiB after each tenth of the work, ${backend}`]];
      for (const [scheme, work, count] of LOADS) {
        const args = ['--expose-gc', script, backend, scheme, work, String(count)];
        const readings: MemoryReading[] = JSON.parse(await run(process.execPath, args));
        const load = `  ${count} ${scheme} ${work}`;
        rows.push(
          [`${load}, resident`, ...readings.map(({ residentBytes }) => mebibytes(residentBytes))],
          [`${load}, live`, ...readings.map(({ liveBytes }) => mebibytes(liveBytes))],
        );
      }
      show(rows);
    }
  },
} satisfies Subject;
