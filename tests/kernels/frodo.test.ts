import { expect, test } from 'vitest';
import { frodoFamily, frodoKemRows, frodoRows } from '../../src/families/frodo.js';
import { describeProbe } from '../support/probes.js';
import {
  addProduct,
  aesRow,
  bytesOf,
  pack,
  range,
  seededBytes,
  shakeRow,
  transpose,
  wordsOf,
} from './frodo-model.js';

/** How many of the 65536 words give 0, and each of ±1, ±2, …, from the authors' distributions. */
const WEIGHTS: Record<number, number[]> = {
  352: [88, 61, 20, 3].map((weight) => 256 * weight),
  592: [1570, 990, 248, 24, 1].map((weight) => 16 * weight),
  752: [1206, 919, 406, 104, 15, 1].map((weight) => 16 * weight),
  864: [19304, 14700, 6490, 1659, 245, 21, 1],
  640: [9288, 8720, 7216, 5264, 3384, 1918, 958, 422, 164, 56, 17, 4, 1],
  976: [11278, 10277, 7774, 4882, 2545, 1101, 396, 118, 29, 6, 1],
  1344: [18286, 14320, 6876, 2023, 364, 40, 2],
};

const tables = [
  ...frodoRows.map(([, n, , , thresholds]) => ({ n, thresholds })),
  ...frodoKemRows.map(([n, , , thresholds]) => ({ n, thresholds })),
];

function withParameters(parameters: readonly number[], ...rest: readonly Uint8Array[]) {
  return Buffer.concat([bytesOf(range(32).map((index) => parameters[index] ?? 0)), ...rest]);
}

describeProbe('tests/kernels/frodo.c', (probe) => {
  test.each(tables)('the sampler for n = $n is right on every word', ({ n, thresholds }) => {
    const input = withParameters([n, 16, 1, 0, 0, thresholds.length, ...thresholds]);
    const { output } = probe('sample_every_word', { input, outputLength: 2 * 65536 });
    const samples = new Int16Array(output.buffer);

    const wrongWord = samples.findIndex((sample, word) => {
      const magnitude = thresholds.filter((threshold) => threshold < word >> 1).length;
      return sample !== (word % 2 ? -magnitude : magnitude);
    });
    expect(wrongWord).toBe(-1);

    const counts = new Map<number, number>();
    for (const sample of samples) counts.set(sample, (counts.get(sample) ?? 0) + 1);
    const magnitudes = range(thresholds.length + 1);
    expect(magnitudes.map((size) => counts.get(size))).toEqual(WEIGHTS[n]);
    expect(magnitudes.map((size) => counts.get(-size))).toEqual(WEIGHTS[n]);
  });

  test.each([11, 12, 15, 16])('entries pack into %i bits and back', (width) => {
    const entries = [...wordsOf(seededBytes('entries', 64)), ...range(8).map(() => 0xffff)];
    const packed = pack(entries, width);
    const run = (name: string, bytes: Uint8Array, outputLength: number) =>
      probe(name, {
        input: withParameters([16, width], bytes),
        argument: entries.length,
        outputLength,
      }).output;
    expect(run('pack', bytesOf(entries), packed.length)).toEqual(packed);
    expect(wordsOf(run('unpack', packed, 2 * entries.length))).toEqual(
      entries.map((entry) => entry % 2 ** width),
    );
  });

  // A row of 336 entries is exactly four SHAKE blocks.
  test.each([
    { n: 16, generator: aesRow, logQ: 11 },
    { n: 272, generator: aesRow, logQ: 16 },
    { n: 176, generator: shakeRow, logQ: 15 },
    { n: 336, generator: shakeRow, logQ: 16 },
  ])('the products for n = $n equal a plain loop', ({ n, generator, logQ }) => {
    const random = (label: string) => wordsOf(seededBytes(label, 16 * n));
    const [start, s, seed] = [random('start'), random('s'), seededBytes('seed', 16)];
    s.splice(0, 4, 0, 0x7fff, 0x8000, 0xffff);
    const a = range(n).flatMap((row) => generator(seed, row, n));
    const b = random('b').map((entry) => entry % 2 ** logQ);
    const input = withParameters(
      [n, logQ, 1, Number(generator === shakeRow)],
      bytesOf(start),
      bytesOf(s),
      seed,
      pack(b, logQ),
    );

    const withA = [addProduct(start, a, transpose(s, n), n), addProduct(start, s, a, n)];
    // The last two take A from a table.
    [...withA, addProduct(start.slice(0, 64), s, b, n), ...withA].forEach((expected, argument) => {
      const { output } = probe('add_product', {
        input,
        argument,
        outputLength: 2 * expected.length,
      });
      expect(wordsOf(output)).toEqual(expected);
    });
  });

  test.each([128, 256])('a paired stream and hash equal SHAKE%i on its own', (argument) => {
    const input = seededBytes('message', 1024);
    expect(probe('pair_equals_separate_hashes', { input, argument }).value).toBe(0);
  });

  // An eFrodoKEM set needs what its salted twin does, less the salt.
  const largest = frodoFamily.schemes.filter(({ name }) => !name.startsWith('e'));
  test.each(largest)('$name wipes all the stack it uses, and fits in 256 KB', (scheme) => {
    const { output } = probe('measure_memory', {
      input: withParameters(scheme.parameters),
      argument: scheme.construction,
      outputLength: 16,
    });
    const [used = 0, wiped = 0, io = 0, context = 0] = new Uint32Array(output.buffer);
    expect(wiped).toBeGreaterThan(used);
    expect(wiped).toBeLessThan(Math.min(used + 10_000, 150_000));
    expect(wiped + io + context).toBeLessThan(256_000);
  });
});
