// Runs on an emulated machine, beside the installed package. It does the task in job.json, and
// writes the result to report.json with what it ran on.
import { readFileSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { loadKem } from 'lattice-kem';
import { connect } from 'lattice-kem/channel';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { open, seal } from 'lattice-kem/hpke';
import { roundInputs, transcriptDigest } from '../support/transcript.js';

const job = JSON.parse(readFileSync('job.json', 'utf8'));
const backends = new Set();
let builds: string[] = [];

const { dlopen } = process;
process.dlopen = (module, path) => {
  dlopen(module, path);
  if (job.build) module.exports = { [job.build]: module.exports[job.build] };
  builds = Object.keys(module.exports);
};

async function load(name: string) {
  const kem = await loadKem(name, { backend: job.backend, allowInsecure: true });
  backends.add(kem.backend);
  return kem;
}

const TASKS = {
  async digest({ name, rounds }) {
    const kem = await load(name);
    return transcriptDigest(kem, encapsulateWithCoins, roundInputs(kem, rounds));
  },

  /** Opens a message and seals it anew to the same key, with both keys precomputed. */
  async reseal({ name, seed, options, sealed }) {
    const kem = await load(name);
    const keys = kem.keyPairFromSeed(Uint8Array.from(seed));
    const secretKey = kem.importSecretKey(keys.secretKey.export(), { precompute: true });
    const publicKey = kem.importPublicKey(keys.publicKey, { precompute: true });
    const message = await open(kem, secretKey, Uint8Array.from(sealed), options);
    return [...(await seal(kem, publicKey, message.reverse(), options))];
  },

  async echo({ name, port, options }) {
    const kem = await load(name);
    const identity = { kem, keyPair: kem.generateKeyPair(), verifyPeer: () => true };
    const channel = await connect(createConnection(port, '127.0.0.1'), { ...options, ...identity });
    let count = 0;
    for await (const message of channel) {
      await channel.send(message);
      count++;
    }
    return count;
  },
};

const results = [];
for (const input of job.inputs) results.push(await TASKS[job.task](input));
const ranOn = {
  platform: `${process.platform}-${process.arch}`,
  backends: [...backends],
  build: builds[0],
};
writeFileSync('report.json', JSON.stringify({ ranOn, results }));
