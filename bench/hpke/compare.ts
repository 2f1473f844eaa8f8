// Seals and opens 1 KiB, to an imported key, beside npm's hpke. It runs in Node and in browsers.
import * as noble from '@panva/hpke-noble';
import * as hpke from 'hpke';
import { loadKem } from 'lattice-kem';
import { open, seal } from 'lattice-kem/hpke';
import { interleave, type Task, timeAsyncCalls } from '../lib/interleave.js';
import { ratioByRound, type Summary, summarize } from '../lib/statistics.js';

const KEMS = { 'X-Wing': 'KEM_MLKEM768_X25519', 'ML-KEM-768': 'KEM_ML_KEM_768' } as const;

/** Where the peer gets its KEM, and where its KDF and AEAD. */
const PEERS = {
  WebCrypto: [hpke, hpke],
  noble: [noble, noble],
  'noble and WebCrypto': [noble, hpke],
} as const;

export type Scheme = keyof typeof KEMS;
export type Peer = keyof typeof PEERS;

export interface Job {
  readonly peers: readonly Peer[];
  readonly seconds: number;
}

export interface Comparison {
  readonly scheme: Scheme;
  readonly backend: string;
  readonly peer: Peer;
  readonly ours: Summary;
  readonly theirs: Summary;
  readonly speedUp: Summary;
}

const MESSAGE = new Uint8Array(1024).fill(7);

async function taskOf(roundTrip: () => Promise<Uint8Array>): Promise<Task> {
  if ((await roundTrip()).join() !== MESSAGE.join()) throw new Error('A message came back wrong.');
  return { run: (count) => timeAsyncCalls(count, roundTrip), batchMs: 20 };
}

async function ourTask(scheme: Scheme): Promise<[Task, backend: string]> {
  const kem = await loadKem(scheme);
  const { publicKey, secretKey } = kem.generateKeyPair();
  const imported = kem.importPublicKey(publicKey);
  const options = { kdf: 'HKDF-SHA256', aead: 'AES-128-GCM' } as const;
  const roundTrip = async () =>
    open(kem, secretKey, await seal(kem, imported, MESSAGE, options), options);
  return [await taskOf(roundTrip), kem.backend];
}

async function peerTask(scheme: Scheme, peer: Peer): Promise<Task> {
  const [kems, rest] = PEERS[peer];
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

export async function compare({ peers, seconds }: Job): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const scheme of Object.keys(KEMS) as Scheme[]) {
    const [task, backend] = await ourTask(scheme);
    const rivals = await Promise.all(
      peers.map(async (peer) => [peer, await peerTask(scheme, peer)] as const),
    );
    const plan = { seconds, minimumRounds: 10, warmUpBatches: 25 };
    const samplesOf = await interleave([task, ...rivals.map(([, rival]) => rival)], plan);
    for (const [peer, rival] of rivals) {
      const [ours, theirs] = [samplesOf(task), samplesOf(rival)];
      const speedUp = ratioByRound(theirs, ours);
      comparisons.push({
        scheme,
        backend,
        peer,
        ours: summarize(ours),
        theirs: summarize(theirs),
        speedUp,
      });
    }
  }
  return comparisons;
}
