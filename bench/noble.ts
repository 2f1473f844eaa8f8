// The six objects of lattice-kem/noble beside noble's own. Keys are bytes in this interface, so every
// call includes the import of its key.
import * as hybrids from '@noble/post-quantum/hybrid.js';
import * as mlKems from '@noble/post-quantum/ml-kem.js';
import type * as Entry from 'lattice-kem/noble';
import { interleave, type Task, timeCalls } from './lib/interleave.js';
import { type Build, type Subject, selectParts } from './lib/subject.js';
import { formatSpeedUp, formatTime } from './lib/table.js';

const NOBLE = { ...mlKems, ...hybrids };
const NAMES = [
  'ml_kem512',
  'ml_kem768',
  'ml_kem1024',
  'ml_kem768_x25519',
  'ml_kem768_p256',
  'ml_kem1024_p384',
] as const;

type Calls = Pick<Entry.KEM, 'keygen' | 'encapsulate' | 'decapsulate'>;

/** The entry takes no options. Its build for the web has no addon, and so runs `wasm-simd` in Node. */
function entryOn({ backend, ours }: Build): Promise<typeof Entry> {
  const web = ours.folder && backend === 'wasm-simd';
  return ours.import(web ? './node_modules/lattice-kem/dist/web/noble.js' : 'lattice-kem/noble');
}

function stepsOf({ keygen, encapsulate, decapsulate }: Calls, peer: Calls): Map<string, Task> {
  const { publicKey, secretKey } = keygen();
  const { cipherText, sharedSecret } = peer.encapsulate(publicKey);
  if (decapsulate(cipherText, secretKey).join() !== sharedSecret.join()) {
    throw new Error('The two libraries disagree.');
  }
  const steps = {
    keygen: () => keygen(),
    encapsulate: () => encapsulate(publicKey),
    decapsulate: () => decapsulate(cipherText, secretKey),
    'all three'() {
      const pair = keygen();
      return decapsulate(encapsulate(pair.publicKey).cipherText, pair.secretKey);
    },
  };
  return new Map(
    Object.entries(steps).map(([name, step]) => [
      name,
      { run: (count) => timeCalls(count, step), batchMs: 10 },
    ]),
  );
}

export default {
  summary: '[OBJECT…] lattice-kem/noble beside @noble/post-quantum, key import included',
  portable: true,
  async run({ words, builds, seconds = 2, show, note }) {
    const usable = builds.filter(({ backend }) => backend !== 'wasm');
    if (usable.length < builds.length)
      note('wasm is left out, since the entry cannot be held to it.');
    for (const name of selectParts(words, NAMES)) {
      const theirs = stepsOf(NOBLE[name], NOBLE[name]);
      const ours: Map<string, Task>[] = [];
      for (const build of usable) ours.push(stepsOf((await entryOn(build))[name], NOBLE[name]));
      const tasks = [theirs, ...ours].flatMap((steps) => [...steps.values()]);
      const samples = await interleave(tasks, { seconds, warmUpBatches: 15 });
      show([
        [name, 'noble µs', ...usable.flatMap((build) => [`${build.name} µs`, 'speed-up'])],
        ...Array.from(theirs, ([step, rival]) => [
          `  ${step}`,
          formatTime(samples, rival),
          ...ours.flatMap((steps) => [
            formatTime(samples, steps.get(step)),
            formatSpeedUp(samples, steps.get(step), rival),
          ]),
        ]),
      ]);
    }
  },
} satisfies Subject;
