// What `keyGenerator` saves, and how long an analysis and a search take.
import { execFileSync } from 'node:child_process';
import type { KeyPair } from 'lattice-kem';
import type * as Research from 'lattice-kem/research';
import { interleave, type Task, timeCalls } from './lib/interleave.js';
import { selectSchemes } from './lib/selection.js';
import { quantile } from './lib/statistics.js';
import { type Bench, loadOn, type Row, type Subject, selectParts } from './lib/subject.js';
import { formatNumber, formatSpeedUp, formatTime } from './lib/table.js';

const keyTask = (generate: () => KeyPair): Task => ({
  batchMs: 20,
  run: (count) => timeCalls(count, () => generate().secretKey.destroy()),
});

async function generator({ builds, seconds = 1 }: Bench): Promise<Row[]> {
  const rows = [['Making a key, µs', 'generateKeyPair', 'keyGenerator', 'speed-up']];
  for (const scheme of ['Frodo-Recommended', 'NewHope-USENIX', 'NewHope-USENIX-Tor'] as const) {
    for (const build of builds) {
      const { keyGenerator } = await build.ours.import<typeof Research>('lattice-kem/research');
      const kem = await loadOn(build, scheme);
      const fresh = keyTask(kem.generateKeyPair);
      const kept = keyTask(keyGenerator(kem, { maxAgeMs: 60_000 }));
      const samples = await interleave([fresh, kept], { seconds });
      const times = [fresh, kept].map((task) => formatTime(samples, task));
      rows.push([`  ${scheme}, ${build.name}`, ...times, formatSpeedUp(samples, kept, fresh)]);
    }
  }
  return rows;
}

/** Each call has a process of its own, so that neither remembered results nor warm code flatter it. */
async function analysis({ builds }: Bench): Promise<Row[]> {
  const program = `
    import { analyze } from 'lattice-kem/analysis';
    const start = performance.now();
    analyze(process.argv[1]);
    process.stdout.write(String(performance.now() - start));`;
  const rows = [['A first analysis, ms', 'median', 'longest']];
  for (const family of ['ML-KEM', 'NewHope', 'Frodo', 'AKCN-E8']) {
    const times = selectSchemes([family]).map((scheme) => {
      const args = ['--input-type=module', '--eval', program, scheme];
      const options = { cwd: builds[0].ours.folder, encoding: 'utf8' } as const;
      return Number(execFileSync(process.execPath, args, options));
    });
    rows.push([`  ${family}`, ...[0.5, 1].map((share) => formatNumber(quantile(times, share)))]);
  }
  return rows;
}

/** Quantum bits and log2 of failure: anything, an everyday goal, and one that needs wide noise. */
const SEARCHES = [
  [0, 0],
  [128, -128],
  [270, -20],
] as const;

async function search({ builds }: Bench): Promise<Row[]> {
  const { searchParameters } = await builds[0].ours.import<typeof Research>('lattice-kem/research');
  const rows = [['Search', 'bits', 'failure', 'sets', 'longest slice, ms', 'seconds']];
  for (const kind of ['ring', 'e8', 'frodo', 'frodokem'] as const) {
    for (const [minQuantumBits, maxLog2Failure] of SEARCHES) {
      const start = performance.now();
      let [last, longest] = [start, 0];
      const onProgress = (): void => {
        const now = performance.now();
        [last, longest] = [now, Math.max(longest, now - last)];
      };
      const found = await searchParameters({ kind, minQuantumBits, maxLog2Failure, onProgress });
      const counts = [minQuantumBits, maxLog2Failure, found.length].map(String);
      rows.push([`  ${kind}`, ...counts, ...[longest, (last - start) / 1000].map(formatNumber)]);
    }
  }
  return rows;
}

const PARTS = { generator, analysis, search };

export default {
  summary: '[generator | analysis | search]...  the workbench',
  async run(bench) {
    const parts = selectParts(bench.words, Object.keys(PARTS) as (keyof typeof PARTS)[]);
    for (const part of parts) bench.show(await PARTS[part](bench));
  },
} satisfies Subject;
