// Seals and opens 1 KiB to an imported key beside npm's hpke, and opens many messages at once.
import * as noble from '@panva/hpke-noble';
import * as hpke from 'hpke';
import type * as Hpke from 'lattice-kem/hpke';
import { interleave, type Task, timeAsyncCalls } from './lib/interleave.js';
import {
  type Bench,
  type Build,
  type Library,
  loadOn,
  type Subject,
  selectParts,
} from './lib/subject.js';
import { formatSpeedUp, formatTime } from './lib/table.js';

const KEMS = { 'X-Wing': 'KEM_MLKEM768_X25519', 'ML-KEM-768': 'KEM_ML_KEM_768' } as const;
type Scheme = keyof typeof KEMS;

/** Where the peer gets its KEM, and where its KDF and AEAD. */
const PEERS = {
  'hpke on WebCrypto': [hpke, hpke],
  'hpke on noble': [noble, noble],
  'hpke on both': [noble, hpke],
} as const;

const MANY = 256;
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

async function openingTasks(scheme: Scheme, build: Build, library: Library): Promise<[Task, Task]> {
  const { open, seal } = await library.import<typeof Hpke>('lattice-kem/hpke');
  const kem = await loadOn(build, scheme, library);
  const { publicKey, secretKey } = kem.generateKeyPair();
  const inbox = await Promise.all(
    Array.from({ length: MANY }, () => seal(kem, publicKey, MESSAGE)),
  );
  const together = () => Promise.all(inbox.map((sealed) => open(kem, secretKey, sealed)));
  async function inTurn(): Promise<void> {
    for (const sealed of inbox) await open(kem, secretKey, sealed);
  }
  if ((await together()).some((opened) => opened.join() !== MESSAGE.join())) {
    throw new Error('A message came back wrong.');
  }
  const timed = (work: () => unknown): Task => ({
    run: async (count) => (await timeAsyncCalls(count, work)) / MANY,
    batchMs: 20 / MANY,
  });
  return [timed(together), timed(inTurn)];
}

async function showMany({ builds, seconds = 1, show }: Bench, scheme: Scheme): Promise<void> {
  const rows = [
    [`${scheme}, ${MANY} by Promise.all`, 'µs each', 'against a loop', 'against the other build'],
  ];
  for (const build of builds) {
    const [together, inTurn] = await openingTasks(scheme, build, build.ours);
    const [other] = build.other ? await openingTasks(scheme, build, build.other) : [];
    const samples = await interleave([together, inTurn, ...(other ? [other] : [])], { seconds });
    const ratios = [inTurn, other].map((rival) => formatSpeedUp(samples, together, rival));
    rows.push([`  ${build.name}`, formatTime(samples, together), ...ratios]);
  }
  show(rows);
}

async function showOne({ builds, seconds = 3, show, note }: Bench, scheme: Scheme): Promise<void> {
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

export default {
  summary: `[one] [many]: sealing and opening 1 KiB beside npm's hpke, and opening ${MANY} at once`,
  portable: true,
  async run(bench) {
    for (const part of selectParts(bench.words, ['one', 'many'])) {
      for (const scheme of Object.keys(KEMS) as Scheme[]) {
        await (part === 'one' ? showOne : showMany)(bench, scheme);
      }
    }
  },
} satisfies Subject;
