// What `precompute` costs, and after how many encapsulations it has paid for itself.
import type { KemName } from 'lattice-kem';
import { showProgress } from '../lib/command.js';
import { importedTimers } from '../lib/contender.js';
import { interleave, timeCalls } from '../lib/interleave.js';
import { quantile, ratioByRound } from '../lib/statistics.js';
import { formatNumber, formatTable } from '../lib/table.js';
import type { Column } from './columns.js';

const SCHEMES = [
  'X-Wing',
  'MLKEM768-P256',
  'MLKEM1024-P384',
  'FrodoKEM-976-SHAKE',
  'FrodoKEM-976-AES',
] as const;

export interface BreakEven {
  readonly scheme: KemName;
  readonly column: Column['name'];
  /** What the table adds to an import. */
  readonly microseconds: number;
  readonly speedUp: number;
  readonly uses: number;
}

async function measure(scheme: KemName, column: Column, seconds: number): Promise<BreakEven> {
  const kem = await column.load(scheme);
  const { publicKey } = kem.generateKeyPair();
  const tasksOf = (precompute: boolean) => ({
    make: {
      run: (count: number) =>
        timeCalls(count, () => kem.importPublicKey(publicKey, { precompute })),
      batchMs: 5,
    },
    use: { run: importedTimers(kem, precompute).encapsulate, batchMs: 10 },
  });
  const [plain, tabled] = [tasksOf(false), tasksOf(true)];
  const tasks = [plain, tabled].flatMap((both) => Object.values(both));
  const samples = await interleave(tasks, { seconds, minimumRounds: 7, warmUpBatches: 3 });
  const excess = (more: typeof plain.use, less: typeof plain.use): number =>
    quantile(samples(more), 0.5) - quantile(samples(less), 0.5);
  const microseconds = excess(tabled.make, plain.make);
  const saved = excess(plain.use, tabled.use);
  return {
    scheme,
    column: column.name,
    microseconds,
    speedUp: ratioByRound(samples(plain.use), samples(tabled.use)).median,
    uses: saved > 0 ? Math.ceil(microseconds / saved) : Number.POSITIVE_INFINITY,
  };
}

export async function measureBreakEven(
  columns: readonly Column[],
  seconds: number,
): Promise<BreakEven[]> {
  const rows: BreakEven[] = [];
  for (const scheme of SCHEMES) {
    showProgress(`${scheme}, precomputing`);
    for (const column of columns) rows.push(await measure(scheme, column, seconds));
  }
  return rows;
}

export function formatBreakEven(rows: readonly BreakEven[]): string {
  return formatTable(
    [
      ['Precomputing', '', 'µs for the table', 'encapsulation', 'uses to break even'],
      ...rows.map(({ scheme, column, microseconds, speedUp, uses }) => [
        `  ${scheme}`,
        column,
        formatNumber(microseconds),
        `${formatNumber(speedUp)}x`,
        String(uses),
      ]),
    ],
    2,
  );
}
