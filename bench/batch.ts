// Asynchronous calls: many at once, one alone, and a very long line of them.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fromRoot } from '../scripts/lib/paths.js';
import { findOnPath } from '../scripts/lib/process.js';
import { type Job, PARTS } from './batch/parts.js';
import { type Bench, type Row, type Subject, selectParts } from './lib/subject.js';

/** The library decides once how many threads to use, so each number of cores gets a process. */
function onCores(cores: number, job: Job, { note, show }: Bench): void {
  const taskset = findOnPath('taskset');
  const present = availableParallelism();
  if (cores > present || (cores < present && !taskset)) {
    note(`Left out what needs ${cores} of the cores: it takes that many, and taskset.`);
    return;
  }
  const node = ['--expose-gc', '--import=tsx', fromRoot('bench/batch/process.ts')];
  const pinned = cores < present ? [taskset as string, '--cpu-list', `0-${cores - 1}`] : [];
  const [program, ...args] = [...pinned, process.execPath, ...node, JSON.stringify(job)];
  const { stdout, status } = spawnSync(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  if (status !== 0) throw new Error(`The part "${job.part}" failed.`);
  show(JSON.parse(String(stdout)) as Row[], 2);
}

export default {
  summary: `[${PARTS.join(' | ')}]... [FILE]  asynchronous calls; FILE times ML-KEM-768 decapsulations as for "program"`,
  async run(bench) {
    const program = bench.words.find((word) => /[\\/]/.test(word));
    const words = bench.words.filter((word) => word !== program);
    const builds = bench.builds.map(({ name, backend, ours, other }) => ({
      name,
      backend,
      folders: [ours.folder, (other ?? ours).folder] as const,
    }));
    bench.note(`The loops are those of ${bench.builds[0].other ? 'the other' : 'this'} build.`);
    for (const part of selectParts(words, PARTS)) {
      if (part === 'program' && !program) continue;
      const job = { part, builds, program, seconds: bench.seconds };
      for (const cores of part === 'lone' || part === 'program' ? [1] : [1, 2]) {
        onCores(cores, job, bench);
      }
    }
  },
} satisfies Subject;
