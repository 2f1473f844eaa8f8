import { execFileSync } from 'node:child_process';
import { root } from '../../scripts/lib/paths.js';
import { releasedPackage } from '../../scripts/lib/released.js';
import { interleave, type Task } from '../lib/interleave.js';
import { ratioByRound, type Summary, summarize } from '../lib/statistics.js';
import { formatSummary, formatTable } from '../lib/table.js';

export interface ColdStart {
  readonly name: string;
  readonly milliseconds: Summary;
  readonly fractionOfNoble: Summary | undefined;
  readonly fractionOfReleased: Summary | undefined;
}

const NOBLE = `
  const { ml_kem768: kem } = await import('@noble/post-quantum/ml-kem.js');
  const { publicKey, secretKey } = kem.keygen();
  const { cipherText: ciphertext, sharedSecret } = kem.encapsulate(publicKey);`;

function ours(entry: string, backend: string): string {
  return `
    const { loadKem } = await import('${entry}');
    const kem = await loadKem('ML-KEM-768', { backend: '${backend}' });
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);`;
}

/** The clock runs inside the new process, so Node's own start is left out for everyone. */
function freshProcess(untilEncapsulated: string, cwd = root): Task {
  const program = `
    const start = performance.now();
    ${untilEncapsulated}
    const recovered = kem.decapsulate(ciphertext, secretKey);
    const elapsed = performance.now() - start;
    if (recovered.join() !== sharedSecret.join()) throw new Error('The secrets differ.');
    process.stdout.write(String(elapsed));`;
  const args = ['--input-type=module', '--eval', program];
  return {
    batchMs: Number.MIN_VALUE, // one process in each batch
    run: () => Number(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' })),
  };
}

export async function measureColdStart(
  backends: readonly string[],
  seconds: number,
): Promise<ColdStart[]> {
  const noble = freshProcess(NOBLE);
  const tasks = new Map([['@noble/post-quantum/ml-kem.js', noble]]);
  const released = new Map<Task, Task>();
  for (const entry of ['lattice-kem/ml-kem', 'lattice-kem']) {
    for (const backend of backends) {
      const task = freshProcess(ours(entry, backend));
      tasks.set(`${entry}, ${backend}`, task);
      released.set(task, freshProcess(ours(entry, backend), await releasedPackage()));
    }
  }
  const samples = await interleave([...tasks.values(), ...released.values()], {
    seconds,
    minimumRounds: 7,
    warmUpBatches: 1, // fills the system's file cache
  });
  const against = (task: Task, other: Task | undefined) =>
    other && other !== task ? ratioByRound(samples(task), samples(other)) : undefined;
  return Array.from(tasks, ([name, task]) => ({
    name,
    milliseconds: summarize(samples(task).map((microseconds) => microseconds / 1000)),
    fractionOfNoble: against(task, noble),
    fractionOfReleased: against(task, released.get(task)),
  }));
}

export function formatColdStart(results: readonly ColdStart[]): string {
  return formatTable([
    ['Import, load and first ML-KEM-768 exchange', 'ms', "of noble's time", "of the release's"],
    ...results.map(({ name, milliseconds, fractionOfNoble, fractionOfReleased }) => [
      `  ${name}`,
      formatSummary(milliseconds),
      formatSummary(fractionOfNoble, 'x'),
      formatSummary(fractionOfReleased, 'x'),
    ]),
  ]);
}
