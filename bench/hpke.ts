// Seals and opens 1 KiB to an imported key, beside npm's hpke.
import * as noble from '@panva/hpke-noble';
import * as hpke from 'hpke';
import type * as Hpke from 'lattice-kem/hpke';
import { interleave, type Task, timeAsyncCalls } from './lib/interleave.js';
import { type Build, type Library, loadOn, type Subject } from './lib/subject.js';
import { formatSpeedUp, formatTime } from './lib/table.js';

const KEMS = { 'X-Wing': 'KEM_MLKEM768_X25519', 'ML-KEM-768': 'KEM_ML_KEM_768' } as const;
type Scheme = keyof typeof KEMS;

/** Where the peer gets its KEM, and where its KDF and AEAD. */
const PEERS = {
  'hpke on WebCrypto': [hpke, hpke],
  'hpke on noble': [noble, noble],
  'hpke on both': [noble, hpke],
} as const;

const MESSAGE = new Uint8Array(1024).fill(7);

async function taskOf(roundTrip: () => Promise<Uint8Array>): Promise<Task> {
  if ((await roundTrip()).join() !== MESSAGE.join()) throw new Error('A message came back wrong.');
  return { run: (count) => timeAsyncCalls(count, roundTrip), batchMs: 20 };
}

async function ourTask(scheme: Scheme, build: Build, library: Library): Promise<Task> {
  const { open, seal } = await library.import<typeof Hpke>('lattice-kem/hpke');
  const kem = await loadOn(build, scheme, library);
  const { publicKey, secretKey } = kem.generateKeyPair();
  const imported = kem.importPublicKey(publicKey);
  const options = { kdf: 'HKDF-SHA256', aead: 'AES-128-GCM' } as const;
  return taskOf(async () =>
    open(kem, secretKey, await seal(kem, imported, MESSAGE, options), options),
  );
}

async function peerTask(scheme: Scheme, [kems, rest]: (typeof PEERS)[keyof typeof PEERS]) {
  const suite = new hpke.CipherSuite<hpke.Key>(
    kems[KEMS[scheme]],
    rest.KDF_HKDF_SHA256,
    rest.AEAD_AES_128_GCM,
  );
  const pair = await suite.GenerateKeyPair();
  return taskOf(async () => {
    const { encapsulatedSecret, ciphertext } = await suite.Seal(pair.publicKey, MESSAGE);
    return suite.Open(pair, encapsulatedSecret, ciphertext);
  });
}

export default {
  summary: 'sealing and opening 1 KiB with HKDF-SHA256 and AES-128-GCM',
  portable: true,
  async run({ builds, seconds = 3, show, note }) {
    for (const scheme of Object.keys(KEMS) as Scheme[]) {
      const ours = new Map<string, Task>();
      const rivals = new Map<string, Task>();
      for (const build of builds) {
        ours.set(build.name, await ourTask(scheme, build, build.ours));
        if (!build.other) continue;
        rivals.set(`the other build, ${build.name}`, await ourTask(scheme, build, build.other));
      }
      for (const [name, parts] of Object.entries(PEERS)) {
        await peerTask(scheme, parts).then(
          (task) => rivals.set(name, task),
          (error: Error) => note(`${name} is left out: ${error.message}`),
        );
      }
      const all = new Map([...ours, ...rivals]);
      const samples = await interleave([...all.values()], { seconds, warmUpBatches: 25 });
      show([
        [`${scheme}, seal and open`, 'µs', ...Array.from(ours.keys(), (name) => `${name} is`)],
        ...Array.from(all, ([name, task]) => [
          `  ${name}`,
          formatTime(samples, task),
          ...Array.from(ours.values(), (own) => formatSpeedUp(samples, own, task)),
        ]),
      ]);
    }
  },
} satisfies Subject;
