// How much of a whole exchange is work that no implementation can avoid, at our kernels' speeds.
import type { KemName } from 'lattice-kem';
import { exchangeTimer } from '../lib/contender.js';
import { interleave, type Plan } from '../lib/interleave.js';
import { ratioByRound } from '../lib/statistics.js';
import type { Row } from '../lib/subject.js';
import { formatTime } from '../lib/table.js';
import { type Kernels, withWorkspace } from './probes.js';
import { hashingTime, type Unit, type Work } from './work.js';

const KINDS = ['Keccak', 'ChaCha20', 'X25519', 'AES', 'matrix products'] as const;
type Kind = (typeof KINDS)[number];

const KIND_OF: Record<Unit, Kind> = {
  chacha20_4096: 'ChaCha20',
  x25519_exchange: 'X25519',
  aes_strip: 'AES',
  strip_times_secret: 'matrix products',
  secret_times_strip: 'matrix products',
};

export const SHARES_HEADING: Row = [
  'Share of an exchange',
  '',
  'µs',
  'permutations',
  ...KINDS,
  'total',
];

/** Keccak is priced with every lane busy, as far as the order of the hashes allows. */
export async function measureShares(
  scheme: KemName,
  work: Work,
  { backend, primitives, lanes, load }: Kernels,
  plan: Plan,
): Promise<Row> {
  const unit = withWorkspace(primitives, [work.width ?? 0]);
  // A batch this long takes in its share of garbage collection.
  const exchange = { run: exchangeTimer(await load(scheme)), batchMs: 50 };
  const [one, all] = [unit('keccak_one'), unit('keccak_lanes')];
  const others = Object.entries(work.units).map(([name, count]) => ({
    kind: KIND_OF[name as Unit],
    count,
    task: unit(name),
  }));
  const samples = await interleave([exchange, one, all, ...others.map(({ task }) => task)], plan);

  const parts: { kind: Kind; times: readonly number[] }[] = [
    ...work.hashing.map((hashing) => ({
      kind: 'Keccak' as const,
      times: samples(one).map((time, round) =>
        hashingTime(hashing, lanes, time, samples(all)[round] as number),
      ),
    })),
    ...others.map(({ kind, count, task }) => ({
      kind,
      times: samples(task).map((time) => count * time),
    })),
  ];
  const shareOf = (chosen: typeof parts): string => {
    if (chosen.length === 0) return '';
    const sums = samples(exchange).map((_, round) =>
      chosen.reduce((sum, { times }) => sum + (times[round] as number), 0),
    );
    return `${(100 * ratioByRound(sums, samples(exchange)).median).toFixed(0)}%`;
  };
  return [
    `  ${scheme}`,
    backend,
    formatTime(samples, exchange),
    String(work.hashing.reduce((sum, { total }) => sum + total, 0)),
    ...KINDS.map((kind) => shareOf(parts.filter((part) => part.kind === kind))),
    shareOf(parts),
  ];
}
