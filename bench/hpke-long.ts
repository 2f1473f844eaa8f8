import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../scripts/lib/process.js';
import type { LongJob, LongResult } from './hpke-long/process.js';
import type { Subject } from './lib/subject.js';
import { formatNumber } from './lib/table.js';

const BYTES = 100e6;
const REPEATS = 2;
const SUITES: Pick<LongJob, 'aead' | 'backend' | 'webCrypto'>[] = [
  { aead: 'AES-256-GCM' },
  { aead: 'AES-256-GCM', webCrypto: true },
  { aead: 'ChaCha20-Poly1305' },
  { aead: 'ChaCha20-Poly1305', backend: 'wasm-simd' },
];

/** The least time and the greatest peak of a few runs. */
async function measure(job: LongJob): Promise<LongResult> {
  const args = ['--import=tsx', 'bench/hpke-long/process.ts', JSON.stringify(job)];
  const runs: LongResult[] = [];
  while (runs.length < REPEATS) runs.push(JSON.parse(await run(process.execPath, args)));
  return {
    ...(runs[0] as LongResult),
    milliseconds: Math.min(...runs.map(({ milliseconds }) => milliseconds)),
    peakBytes: Math.max(...runs.map(({ peakBytes }) => peakBytes)),
  };
}

export default {
  summary: 'the time and the memory that a 100 MB message takes',
  async run({ show }) {
    const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-hpke-'));
    const rows = [['100 MB', 'ms', 'against 25 MB', 'peak memory, input included']];
    try {
      for (const suite of SUITES) {
        for (const operation of ['seal', 'open'] as const) {
          const at = (bytes: number) =>
            measure({ ...suite, operation, bytes, file: join(folder, `${bytes}`) });
          const [quarter, { backend, milliseconds, peakBytes }] = [
            await at(BYTES / 4),
            await at(BYTES),
          ];
          rows.push([
            `  ${operation}, ${suite.aead}, ${suite.webCrypto ? 'WebCrypto' : backend}`,
            formatNumber(milliseconds),
            `${formatNumber(milliseconds / quarter.milliseconds)}x`,
            `${formatNumber(peakBytes / BYTES)}x`,
          ]);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    show(rows);
  },
} satisfies Subject;
