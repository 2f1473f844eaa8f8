// The time and the memory that a 100 MB message takes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../scripts/lib/process.js';
import { formatNumber, formatTable } from '../lib/table.js';
import type { LongJob, LongResult } from './long-process.js';

const BYTES = 100e6;
const MEMORY_TARGET = 3;
const REPEATS = 2;
const SUITES: Pick<LongJob, 'aead' | 'backend' | 'webCrypto'>[] = [
  { aead: 'AES-256-GCM' },
  { aead: 'AES-256-GCM', webCrypto: true },
  { aead: 'ChaCha20-Poly1305' },
  { aead: 'ChaCha20-Poly1305', backend: 'wasm-simd' },
];

export interface LongMessage extends LongResult, Pick<LongJob, 'operation' | 'aead' | 'webCrypto'> {
  /** The time for a quarter of the length. */
  readonly quarterMilliseconds: number;
}

/** The least time and the greatest peak of a few runs. */
async function measure(node: string, job: LongJob): Promise<LongResult> {
  const args = ['--import=tsx', 'bench/hpke/long-process.ts', JSON.stringify(job)];
  const runs: LongResult[] = [];
  while (runs.length < REPEATS) runs.push(JSON.parse(await run(node, args)));
  return {
    ...(runs[0] as LongResult),
    milliseconds: Math.min(...runs.map(({ milliseconds }) => milliseconds)),
    peakBytes: Math.max(...runs.map(({ peakBytes }) => peakBytes)),
  };
}

export async function measureLongMessages(node: string): Promise<LongMessage[]> {
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-hpke-'));
  const results: LongMessage[] = [];
  try {
    for (const suite of SUITES) {
      for (const operation of ['seal', 'open'] as const) {
        const at = (bytes: number) =>
          measure(node, { ...suite, operation, bytes, file: join(folder, `${bytes}`) });
        const quarterMilliseconds = (await at(BYTES / 4)).milliseconds;
        results.push({ ...suite, operation, quarterMilliseconds, ...(await at(BYTES)) });
      }
    }
    return results;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function formatLongMessages(results: readonly LongMessage[]): string {
  const rows = results.map(
    ({ operation, aead, backend, webCrypto, milliseconds, quarterMilliseconds, peakBytes }) => [
      `${operation}, ${aead}, ${webCrypto ? 'WebCrypto' : backend}`,
      formatNumber(milliseconds),
      `${formatNumber(milliseconds / quarterMilliseconds)}x`,
      `${formatNumber(peakBytes / BYTES)}x`,
      `${peakBytes > MEMORY_TARGET * BYTES ? 'OVER' : 'within'} ${MEMORY_TARGET}`,
    ],
  );
  return formatTable([
    ['100 MB', 'ms', 'vs 25 MB (linear: 4x)', 'peak memory, input included', 'target'],
    ...rows,
  ]);
}
