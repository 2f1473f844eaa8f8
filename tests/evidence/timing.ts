// Times decapsulation through the public API, as the engine really runs it, and tests whether two
// classes of input can be told apart. Usage: npm run timing -- [seconds per test] [scheme...]

import { randomBytes, randomInt } from 'node:crypto';
import { cpus } from 'node:os';
import { type Kem, type KemName, loadKem, type SecretKey } from 'lattice-kem';
import { NATIVE_BACKEND, runnableBuilds } from '../../scripts/lib/addon-builds.js';
import { BACKENDS } from '../../src/base/types.js';
import { compareTimes } from './support/welch.js';

const SCHEMES: readonly KemName[] = [
  'ML-KEM-768',
  'X-Wing',
  'MLKEM768-P256',
  'NewHope-1024-CCA',
  'AKCN-E8-1024-Q7681-CCA',
  'FrodoKEM-640-AES',
];

/** dudect's threshold for a leak. Chance alone rarely gives half of it. */
const LEAK_T = 10;
const BATCH = 16;
const WARM_UP_MS = 400;
/** A test runs past its time until it has this many, so that a slow one cannot pass on nothing. */
const FEWEST_SAMPLES = 256;
/**
 * The planted leak is a fraction of a microsecond, which takes more to see. The scheme that it is
 * planted in gets as many for its real tests, so that they could see such a leak too.
 */
const FEWEST_PLANTED_SAMPLES = 80_000;
const PLANTED_IN = 'ML-KEM-768';

const [duration = '3', ...chosen] = process.argv.slice(2);
const seconds = Number(duration);
if (!(seconds > 0)) throw new Error(`Expected a number of seconds, got ${duration}.`);

interface Sample {
  readonly ciphertext: Uint8Array;
  readonly secretKey: SecretKey;
  readonly sharedSecret: Uint8Array;
}

/**
 * Makes one input of class 0 or 1. Both classes take the same steps and allocate the same memory,
 * or else the state of the caches would tell them apart.
 */
type Sampler = (group: 0 | 1) => Sample;
type Decapsulate = (sample: Sample) => unknown;

function validOrInvalid(kem: Kem): Sampler {
  const pair = kem.generateKeyPair();
  const [publicKey, stored] = [kem.importPublicKey(pair.publicKey), pair.secretKey.export()];
  return (group) => {
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    // In the first half, since an altered point of a NIST curve is refused.
    const position = randomInt(ciphertext.length >> 1);
    ciphertext[position] = (ciphertext[position] as number) ^ group;
    const secretKey = kem.reusable ? pair.secretKey : kem.importSecretKey(stored);
    return { ciphertext, secretKey, sharedSecret };
  };
}

function fixedOrRandomKey(kem: Kem): Sampler {
  // FrodoKEM expands its public matrix from a table on the scalar backend, at a speed that may
  // depend on the public key. Its seed ends in the 16 bytes that choose the matrix.
  const secretBytes = kem.lengths.seed - (kem.name.includes('FrodoKEM') ? 16 : 0);
  const fixed = randomBytes(kem.lengths.seed);
  return (group) => {
    const seed = Buffer.from(fixed);
    seed.set([fixed, randomBytes(fixed.length)][group]?.subarray(0, secretBytes) ?? []);
    const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
    return { secretKey, ...kem.encapsulate(publicKey) };
  };
}

/** Compares the result with what a valid ciphertext gives, and stops at the first difference. */
function withPlantedLeak(kem: Kem): Decapsulate {
  return ({ ciphertext, secretKey, sharedSecret }) =>
    kem.decapsulate(ciphertext, secretKey).every((byte, index) => byte === sharedSecret[index]);
}

/** Times in nanoseconds, by class. The classes come in random order. */
function measure(sampler: Sampler, decapsulate: Decapsulate, fewest: number): number[][] {
  const times: number[][] = [[], []];
  const elapsed = new Float64Array(BATCH);
  const warm = performance.now() + WARM_UP_MS;
  const end = warm + 1000 * seconds;
  for (let now = 0, count = 0; now < end || count < fewest; now = performance.now()) {
    const groups = Array.from({ length: BATCH }, () => randomInt(2) as 0 | 1);
    groups.map(sampler).forEach((sample, index) => {
      const start = performance.now();
      decapsulate(sample);
      elapsed[index] = performance.now() - start;
    });
    if (now < warm) continue;
    count += BATCH;
    groups.forEach((group, index) => {
      times[group]?.push(1e6 * (elapsed[index] as number));
    });
  }
  return times;
}

function report(kem: Kem, classes: string, [a = [], b = []]: number[][], planted: boolean): void {
  const { t, difference } = compareTimes(a, b);
  const leaks = t > LEAK_T;
  if (leaks !== planted) process.exitCode = 1;
  const verdicts = planted ? ['MISSED', 'flagged'] : ['no leak seen', 'LEAK'];
  const figures = [a.length + b.length, t.toFixed(1), difference.toFixed(0)];
  console.log(
    `| ${[kem.name, kem.backend, classes, ...figures, verdicts[Number(leaks)]].join(' | ')} |`,
  );
}

const machine = `Node ${process.versions.node}, ${cpus()[0]?.model}`;
console.log(`${machine}, the addon's ${runnableBuilds()[0]} build, ${seconds} s a test\n`);
console.log('| Scheme | Backend | Classes | Samples | Largest t | Difference (ns) | Result |');
console.log('| --- | --- | --- | --: | --: | --: | --- |');
const here = BACKENDS.filter((name) => name === NATIVE_BACKEND || name.startsWith('wasm'));
for (const backend of here) {
  for (const name of chosen.length ? (chosen as KemName[]) : SCHEMES) {
    const kem = await loadKem(name, { backend, allowInsecure: true });
    const plain: Decapsulate = (sample) => kem.decapsulate(sample.ciphertext, sample.secretKey);
    const fewest = name === PLANTED_IN ? FEWEST_PLANTED_SAMPLES : FEWEST_SAMPLES;
    report(kem, 'valid, invalid', measure(validOrInvalid(kem), plain, fewest), false);
    report(kem, 'fixed key, random keys', measure(fixedOrRandomKey(kem), plain, fewest), false);
  }
  const kem = await loadKem(PLANTED_IN, { backend });
  const times = measure(validOrInvalid(kem), withPlantedLeak(kem), FEWEST_PLANTED_SAMPLES);
  report(kem, 'planted leak', times, true);
}
