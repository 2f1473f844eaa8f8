import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../scripts/lib/process.js';
import type { MemoryJob } from './age-memory/process.js';
import { compileScript } from './lib/compile.js';
import type { Subject } from './lib/subject.js';
import { formatNumber } from './lib/table.js';

const SIZES = [200e6, 2e9];

export default {
  summary: 'the memory that age streams take on 200 MB and on 2 GB, with a slow consumer too',
  async run({ builds: [{ backend }], show }) {
    const script = await compileScript('age-memory/process');
    const peak = async (job: Omit<MemoryJob, 'backend'>) =>
      Number(await run(process.execPath, [script, JSON.stringify({ ...job, backend })]));
    const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-age-'));
    const [plain, sealed] = [join(folder, 'plain'), join(folder, 'plain.age')];
    const jobs = {
      'encrypt to a file': { operation: 'encrypt', input: plain, output: sealed },
      'encrypt, slow consumer': { operation: 'encrypt', input: plain, slow: true },
      decrypt: { operation: 'decrypt', input: sealed },
      'decrypt, slow consumer': { operation: 'decrypt', input: sealed, slow: true },
    } as const;
    const rows = Object.keys(jobs).map((name) => [`  ${name}`]);
    try {
      const idle = await peak({ operation: 'idle', input: plain });
      for (const size of SIZES) {
        writeFileSync(plain, '');
        truncateSync(plain, size);
        for (const [index, job] of Object.values(jobs).entries()) {
          rows[index]?.push(formatNumber(((await peak(job)) - idle) / 1e6));
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    show([[`Peak MB above an idle process, ${backend}`, '200 MB', '2 GB'], ...rows]);
  },
} satisfies Subject;
