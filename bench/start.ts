// The time to import the package, load a scheme and exchange once, in a fresh process.
import { execFileSync } from 'node:child_process';
import { root } from '../scripts/lib/paths.js';
import { interleave, type Task } from './lib/interleave.js';
import { summarize } from './lib/statistics.js';
import type { Subject } from './lib/subject.js';
import { formatSpeedUp, formatSummary } from './lib/table.js';

const nobleProgram = (module: string, name: string): string => `
  const { ${name}: kem } = await import('@noble/post-quantum/${module}.js');
  const { publicKey, secretKey } = kem.keygen();
  const { cipherText: ciphertext, sharedSecret } = kem.encapsulate(publicKey);`;

const ourProgram = (entry: string, scheme: string, backend: string): string => `
  const { loadKem } = await import('${entry}');
  const kem = await loadKem('${scheme}', { backend: '${backend}' });
  const { publicKey, secretKey } = kem.generateKeyPair();
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);`;

/** The clock runs inside the new process, so Node's own start is left out for everyone. */
function freshProcess(untilEncapsulated: string, cwd: string): Task {
  const program = `
    const start = performance.now();
    ${untilEncapsulated}
    const recovered = kem.decapsulate(ciphertext, secretKey);
    const elapsed = performance.now() - start;
    if (recovered.join() !== sharedSecret.join()) throw new Error('The secrets differ.');
    process.stdout.write(String(elapsed));`;
  const args = ['--input-type=module', '--eval', program];
  return {
    batchMs: Number.MIN_VALUE, // Each batch is one process.
    run: () => Number(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' })),
  };
}

const SCHEMES = [
  ['ML-KEM-768', 'ml-kem', 'ml_kem768'],
  ['X-Wing', 'hybrid', 'ml_kem768_x25519'],
] as const;

export default {
  summary: 'the time from the first import to the end of the first exchange',
  async run({ builds, seconds = 12, show }) {
    // A fresh process chooses the addon's build by itself.
    const backends = new Map(builds.map((build) => [build.backend, build]));
    if (backends.size > 1) backends.delete('wasm');
    for (const [scheme, family, nobleName] of SCHEMES) {
      const noble = freshProcess(nobleProgram(family, nobleName), root);
      const cases = [`lattice-kem/${family}`, 'lattice-kem'].flatMap((entry) =>
        Array.from(backends, ([backend, { ours, other }]) => ({
          label: `  ${entry}, ${backend}`,
          ours: freshProcess(ourProgram(entry, scheme, backend), ours.folder),
          other: other && freshProcess(ourProgram(entry, scheme, backend), other.folder),
        })),
      );
      const tasks = cases.flatMap(({ ours, other }) => (other ? [ours, other] : ours));
      // One batch of warming up fills the system's file cache.
      const samples = await interleave([noble, ...tasks], { seconds, warmUpBatches: 1 });
      show([
        [`A first ${scheme} exchange`, 'ms', 'against noble', builds[0].other ? 'the other' : ''],
        ...cases.map(({ label, ours, other }) => [
          label,
          formatSummary(summarize(samples(ours).map((microseconds) => microseconds / 1000))),
          formatSpeedUp(samples, ours, noble),
          formatSpeedUp(samples, ours, other),
        ]),
      ]);
    }
  },
} satisfies Subject;
