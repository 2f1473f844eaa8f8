// A peer that is a program of its own, such as a C library. For each number on a line of its input,
// it does so many exchanges and prints the milliseconds that they took.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { KemName } from 'lattice-kem';
import { exchangeTimer } from './lib/contender.js';
import { interleave, type Task } from './lib/interleave.js';
import { loadOn, type Subject } from './lib/subject.js';
import { formatSpeedUp, formatTime } from './lib/table.js';

/** Long enough for a batch to take in its share of garbage collection. */
const BATCH_MS = 50;

export async function withProgram(path: string, use: (task: Task) => Promise<void>): Promise<void> {
  const child = spawn(path, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  child.stdin.on('error', () => {}); // Its missing answer is reported below.
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function run(count: number): Promise<number> {
    child.stdin.write(`${count}\n`);
    const milliseconds = Number((await lines.next()).value);
    if (!(milliseconds > 0)) throw new Error(`${path} did not answer with a time.`);
    return milliseconds;
  }
  await use({ run, batchMs: BATCH_MS }).finally(() => child.kill());
}

export default {
  summary: 'FILE [scheme]  whole exchanges, beside a program that times its own',
  async run({ words: [path, scheme = 'ML-KEM-768'], builds, seconds = 8, show }) {
    if (!path) throw new Error('Name the program. bench/program.ts says what it must do.');
    const kems = await Promise.all(builds.map((build) => loadOn(build, scheme as KemName)));
    const tasks = kems.map((kem) => ({ run: exchangeTimer(kem), batchMs: BATCH_MS }));
    await withProgram(path, async (peer) => {
      const samples = await interleave([peer, ...tasks], { seconds });
      show([
        [scheme, 'µs', 'speed-up'],
        ['  the program', formatTime(samples, peer)],
        ...builds.map(({ name }, at) => [
          `  ${name}`,
          formatTime(samples, tasks[at]),
          formatSpeedUp(samples, tasks[at], peer),
        ]),
      ]);
    });
  },
} satisfies Subject;
