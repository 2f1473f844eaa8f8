import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { describeProbe } from '../support/probes.js';
import { seededBytes } from '../support/random.js';
import { bitAt, callWithWords, mod } from './support.js';

const Q = 12289;
const ZEROS = new Uint8Array(32);

function field(bytes, start: number, bits: number): number[] {
  return Array.from({ length: bits }, (_, bit) => bitAt(bytes, start + bit));
}

const ones = (bits: number[]) => bits.reduce((sum, bit) => sum + bit, 0);

function uniformValues(input: Uint8Array, q: number, bits: number, count: number): number[] {
  const stream = createHash('shake128', { outputLength: 8 * count })
    .update(input)
    .digest();
  const values = [];
  for (let start = 0; values.length < count; start += bits) {
    const candidate = field(stream, start, bits).reduceRight((sum, bit) => 2 * sum + bit, 0);
    if (candidate < q * Math.floor(2 ** bits / q)) values.push(candidate % q);
  }
  return values;
}

describeProbe('tests/kernels/samplers.c', (probe) => {
  const uniform = (input, q, bits, count) =>
    callWithWords(
      probe,
      'uniform_values',
      [512, q, 0, bits, count, input.length],
      input,
      count,
    ).map((value) => mod(value, q));

  test.each([1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 24])('noise with eta = %i counts bits', (eta) => {
    const random = seededBytes(`binomial ${eta}`, 256 * eta);
    // The first two samples are the extremes.
    for (let bit = 0; bit < 4 * eta; bit++) {
      const wanted = Number(bit < eta || bit >= 3 * eta);
      random[bit >> 3] ^= (bitAt(random, bit) ^ wanted) << (bit & 7);
    }
    const expected = Array.from(
      { length: 1024 },
      (_, i) => ones(field(random, 2 * eta * i, eta)) - ones(field(random, 2 * eta * i + eta, eta)),
    );
    expect(expected.slice(0, 2)).toEqual([eta, -eta]);
    expect(callWithWords(probe, 'binomial_from_bits', [1024, 0, 0, eta], random, 1024)).toEqual(
      expected,
    );
  });

  test.each([
    [1024, 7, 16, [1, 0, -3, -1, 3, -3], [6864, 3550, 3672, 11445]],
    [512, 49, 24, [0, -6, 1, -4, 0, 2], [10996, 5221, 5887, 2530]],
  ])('NewHope noise for n = %i meets its checkpoints', (n, root, k, plain, transformed) => {
    const noise = (transform, count) =>
      callWithWords(probe, 'noise_from_zero_key', [n, Q, root, k, transform], [], count);
    expect(noise(0, 6)).toEqual(plain);
    expect(noise(1, 4).map((value) => mod(value, Q))).toEqual(transformed);
  });

  test.each([[3329, 12], ...[12289, 7681, 3329, 2017, 1601, 1409, 769].map((q) => [q, 16])])(
    'uniform values modulo %i from %i bits equal a plain loop',
    (q, bits) => {
      const input = seededBytes(`uniform ${q}`, 33);
      expect(uniform(input, q, bits, 20_000)).toEqual(uniformValues(input, q, bits, 20_000));
    },
  );

  test.each([
    [12289, [9269, 11162, 9458]],
    [7681, [6196, 408, 4847]],
  ])('a stream modulo %i goes on into its second block', (q, expected) => {
    const stream = (j) =>
      uniform(Uint8Array.of(0x7b, 0x57, 0x0d, ...new Uint8Array(29), j), q, 16, 64);
    expect([...stream(0).slice(62), stream(1)[0]]).toEqual(expected);
  });

  test('both of NewHope’s expansions meet their checkpoints', () => {
    const parse = uniform(ZEROS, Q, 16, 1024);
    expect([parse[0], parse[1], parse[511]]).toEqual([5921, 7113, 7153]);
    const tor = callWithWords(probe, 'tor_values', [1024, Q, 7], ZEROS, 1024);
    expect([0, 1, 511, 1023].map((i) => mod(tor[i], Q))).toEqual([5921, 7113, 5721, 6894]);
  });
});
