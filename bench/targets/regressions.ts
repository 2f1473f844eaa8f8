// Every released scheme's exchange on every backend, against the release's.
import type * as Package from 'lattice-kem';
import type { Backend, Kem, KemName } from 'lattice-kem';
import { importReleased } from '../../scripts/lib/released.js';
import { showProgress } from '../lib/command.js';
import { exchangeTimer } from '../lib/contender.js';
import { interleave } from '../lib/interleave.js';
import { BACKENDS } from '../lib/selection.js';
import { quantile, ratioByRound } from '../lib/statistics.js';
import { loadBackends } from '../lib/suite.js';
import { formatNumber, formatTable } from '../lib/table.js';
import { loadReleased } from './columns.js';

/** Two copies of one package measure within this of each other. */
const NOISE = 0.05;
const isSlower = (speedUp: number): boolean => speedUp < 1 - NOISE;

export interface Comparison {
  readonly scheme: string;
  readonly backend: Backend;
  readonly speedUp: number;
}

async function speedUpOver(released: Kem, kem: Kem, seconds: number): Promise<number> {
  const task = (of: Kem) => ({ run: exchangeTimer(of), batchMs: 5 + 20 * seconds });
  const [theirs, ours] = [task(released), task(kem)];
  const samples = await interleave([theirs, ours], { seconds, minimumRounds: 5, warmUpBatches: 2 });
  return ratioByRound(samples(theirs), samples(ours)).median;
}

export async function measureRegressions(seconds: number): Promise<Comparison[]> {
  const { schemes } = await importReleased<typeof Package>('index');
  const comparisons: Comparison[] = [];
  for (const { name } of schemes) {
    showProgress(`${name}, against the release`);
    for (const kem of await loadBackends(name, { backends: BACKENDS, notice() {} })) {
      const released = await loadReleased(name as KemName, kem.backend);
      let speedUp = await speedUpOver(released, kem, seconds);
      // Among so many short runs some are disturbed, so a longer one has the last word.
      if (isSlower(speedUp)) speedUp = await speedUpOver(released, kem, 8 * seconds);
      comparisons.push({ scheme: name, backend: kem.backend, speedUp });
    }
  }
  return comparisons;
}

export function formatRegressions(comparisons: readonly Comparison[]): string {
  const rows = [...new Set(comparisons.map(({ backend }) => backend))].map((name) => {
    const ratios = comparisons.filter(({ backend }) => backend === name).map((c) => c.speedUp);
    const figures = [0, 0.5, 1].map((fraction) => `${formatNumber(quantile(ratios, fraction))}x`);
    return [`  ${name}`, String(ratios.length), ...figures];
  });
  const slower = comparisons
    .filter(({ speedUp }) => isSlower(speedUp))
    .map(({ scheme, backend, speedUp }) => `${scheme} ${backend} ${formatNumber(speedUp)}x`);
  const table = formatTable([
    ['Against the release', 'schemes', 'least', 'median', 'most'],
    ...rows,
  ]);
  return `${table}\nSlower by more than ${100 * NOISE}%: ${slower.join(', ') || 'none'}`;
}
