// Predictions against failures counted in simulated exchanges, on parameters weak enough to fail.
import { analyze } from 'lattice-kem/analysis';
import { expect, test } from 'vitest';
import { expectBits } from './close.js';

const RING = { kind: 'ring', n: 512, q: 193, etaSecret: 1, etaError: 2, t: 8 };
const EXCHANGES = 800;

/** Marsaglia's xorshift128, giving 32 bits a call. */
function seededWords() {
  let [x, y, z, w] = [123456789, 362436069, 521288629, 88675123];
  return () => {
    const t = x ^ (x << 11);
    [x, y, z] = [y, z, w];
    w ^= (w >>> 19) ^ t ^ (t >>> 8);
    return w >>> 0;
  };
}

function binomial(word, n, eta) {
  return new Int32Array(n).map(() => {
    const bits = word();
    let value = 0;
    for (let i = 0; i < eta; i++) value += ((bits >> i) & 1) - ((bits >> (16 + i)) & 1);
    return value;
  });
}

/** Adds sign · a · b modulo X^n + 1. */
function addProduct(sum, sign, a, b) {
  const n = sum.length;
  for (let i = 0; i < n; i++) {
    const factor = sign * a[i];
    if (factor === 0) continue;
    for (let j = 0; j < n - i; j++) sum[i + j] += factor * b[j];
    for (let j = n - i; j < n; j++) sum[i + j - n] -= factor * b[j];
  }
}

/** Sends 256 random bits through the noise, the rounding and the decoder, and counts the wrong ones. */
function wrongBits(word, { n, q, etaSecret, etaError, t }) {
  const noise = binomial(word, n, etaError);
  addProduct(noise, 1, binomial(word, n, etaSecret), binomial(word, n, etaError));
  addProduct(noise, -1, binomial(word, n, etaSecret), binomial(word, n, etaError));
  const half = Math.floor(q / 2);
  const reduce = (x) => ((x % q) + q) % q;
  let wrong = 0;
  for (let position = 0; position < 256; position++) {
    const bit = word() >>> 31;
    let distance = 0;
    for (let i = position; i < n; i += 256) {
      const mask = word() % q;
      const v = reduce(mask + noise[i] + bit * half);
      const restored = Math.round(((Math.round((v * t) / q) % t) * q) / t);
      distance += Math.abs(reduce(mask - restored) - half);
    }
    if (Number(distance < Math.floor((n * q) / 1024)) !== bit) wrong++;
  }
  return wrong;
}

test('the predicted failure rate is the one counted', () => {
  const word = seededWords();
  let counted = 0;
  for (let i = 0; i < EXCHANGES; i++) counted += wrongBits(word, RING);
  // A sum over the key's bits is the expected number of wrong bits.
  const { log2Failure, failure } = analyze(RING);
  expect(counted).toBeGreaterThan(500);
  // The decoder's margin is on average 1 wider than the model's, which is worth 0.14 bit here.
  expectBits(Math.log2(counted / EXCHANGES), log2Failure, 0.25);
  expect(failure.chernoff.log2).toBeGreaterThan(log2Failure + 1);
});
