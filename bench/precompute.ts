// What `precompute` costs, and after how many encapsulations it has paid for itself.
import type { Kem } from 'lattice-kem';
import { importedTimers } from './lib/contender.js';
import { interleave, type Task, timeCalls } from './lib/interleave.js';
import { quantile } from './lib/statistics.js';
import { loadOn, type Row, type Subject } from './lib/subject.js';
import { formatNumber, formatSpeedUp } from './lib/table.js';

const SCHEMES = [
  'X-Wing',
  'MLKEM768-P256',
  'MLKEM1024-P384',
  'FrodoKEM-976-SHAKE',
  'FrodoKEM-976-AES',
] as const;

async function measure(kem: Kem, seconds: number): Promise<Row> {
  const { publicKey } = kem.generateKeyPair();
  const tasksOf = (precompute: boolean): Record<'make' | 'use', Task> => ({
    make: {
      run: (count) => timeCalls(count, () => kem.importPublicKey(publicKey, { precompute })),
      batchMs: 5,
    },
    use: { run: importedTimers(kem, precompute).encapsulate, batchMs: 10 },
  });
  const [plain, tabled] = [tasksOf(false), tasksOf(true)];
  const samples = await interleave([plain, tabled].flatMap(Object.values), { seconds });
  const excess = (more: Task, less: Task): number =>
    quantile(samples(more), 0.5) - quantile(samples(less), 0.5);
  const [cost, saving] = [excess(tabled.make, plain.make), excess(plain.use, tabled.use)];
  const uses = saving > 0 ? String(Math.ceil(cost / saving)) : 'never';
  return [formatNumber(cost), formatSpeedUp(samples, tabled.use, plain.use), uses];
}

export default {
  summary: 'what a precomputed key costs and saves',
  portable: true,
  async run({ builds, seconds = 0.5, show }) {
    const rows = [['Precomputing', '', 'µs for the table', 'encapsulation', 'uses to break even']];
    for (const scheme of SCHEMES) {
      for (const build of builds) {
        rows.push([scheme, build.name, ...(await measure(await loadOn(build, scheme), seconds))]);
      }
    }
    show(rows, 2);
  },
} satisfies Subject;
