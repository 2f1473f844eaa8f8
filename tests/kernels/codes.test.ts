import { expect, test } from 'vitest';
import { describeProbe } from '../support/probes.js';
import { seededBytes, seededIntegers } from '../support/random.js';
import { bitAt, bytesOf, callWithWords, mod } from './support.js';

const Q = 12289;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const range = (length: number) => Array.from({ length }, (_, i) => i);

function modelHint(v: number[], dither: number): number[] {
  const x = v.map((value) => 8 * value + 4 * dither);
  const nearest = x.map((value) => Math.floor((value + Q) / (2 * Q)));
  const shifted =
    2 * sum(x.map((value, j) => Math.abs(value - 2 * Q * nearest[j]))) >= v.length * Q;
  const w = shifted ? x.map((value) => Math.floor(value / (2 * Q))) : nearest;
  return w.map((value, j) =>
    mod(j < v.length - 1 ? value - w.at(-1) : Number(shifted) + 2 * value, 4),
  );
}

function modelKeyBit(v: number[], hint: number[]): number {
  const y = v.map((value, j) =>
    mod(8 * value - Q * (hint.at(-1) + (j < v.length - 1 ? 2 * hint[j] : 0)), 8 * Q),
  );
  return Number(sum(y.map((value) => Math.min(value, 8 * Q - value))) < 2 * v.length * Q);
}

const codeword = (z: number) =>
  (z & 1 ? 0x0f : 0) ^ (z & 2 ? 0x3c : 0) ^ (z & 4 ? 0xf0 : 0) ^ (z & 8 ? 0xaa : 0);

/** The first codeword at the least Euclidean distance. */
function nearestCodeword(block: number[], q: number): number {
  const fromZero = block.map((value) => Math.min(value, q - value));
  const distances = range(16).map((z) =>
    sum(fromZero.map((distance, j) => (distance - ((codeword(z) >> j) & 1) * (q >> 1)) ** 2)),
  );
  return distances.indexOf(Math.min(...distances));
}

describeProbe('tests/kernels/codes.c', (probe) => {
  /** Runs cases of { v, dither } or of { v, hint }, 256 to a polynomial. */
  function reconcile(cases) {
    const d = cases[0].v.length;
    const n = 256 * d;
    const stride = 2 * n + 16;
    const records = Math.ceil(cases.length / 256);
    const data = new Array(records * stride).fill(0);
    const at = (index, j) => (index >> 8) * stride + (index & 255) + 256 * j;
    const bitWord = (index) => (index >> 8) * stride + 2 * n + ((index & 255) >> 4);
    cases.forEach(({ v, hint, dither = 0 }, index) => {
      for (const j of range(d))
        [data[at(index, j)], data[at(index, j) + n]] = [v[j], hint?.[j] ?? 0];
      data[bitWord(index)] |= dither << (index & 15);
    });
    const parameters = [n, Q, 0, records, Number(!cases[0].hint)];
    const out = callWithWords(probe, 'reconcile', parameters, data, data.length);
    return cases.map((_, index) => ({
      hint: range(d).map((j) => out[at(index, j) + n]),
      bit: (out[bitWord(index)] >> (index & 15)) & 1,
    }));
  }

  function decodeE8(blocks: number[][], n: number, q: number): number[] {
    const perPoly = n / 8;
    const polys = Math.ceil(blocks.length / perPoly);
    const data = new Array(polys * n).fill(0);
    const locate = (index) => [Math.floor(index / perPoly) * n, index % perPoly];
    blocks.forEach((block, index) => {
      const [start, b] = locate(index);
      for (const j of range(8))
        data[start + ((128 * (b >> 4) + (b & 15) + 208 * j) % n)] = block[j];
    });
    const out = bytesOf(callWithWords(probe, 'decode', [n, q, 0, polys, 1], data, data.length));
    return blocks.map((_, index) => {
      const [start, b] = locate(index);
      return sum(range(4).map((k) => bitAt(out, 16 * start + b + k * perPoly) << k));
    });
  }

  test('reconciliation meets its checkpoints, two of them exactly on a threshold', () => {
    expect(
      reconcile([{ v: [1000, 5000, 9000, 12288], dither: 1 }, { v: [11162, 11328, 3965, 6053] }]),
    ).toEqual([
      { hint: [0, 2, 3, 0], bit: 1 },
      { hint: [2, 2, 0, 3], bit: 1 },
    ]);
    expect(reconcile([{ v: [7873, 10757, 12238, 5999], hint: [0, 1, 1, 3] }])[0].bit).toBe(0);
    expect(reconcile([{ v: [1000, 9000], dither: 1 }])).toEqual([{ hint: [1, 2], bit: 0 }]);
  });

  test.each([2, 4])('reconciliation in %i dimensions equals its definition', (d) => {
    // Every value takes the first place; the others lie next to multiples of q / 16, where ties are.
    const jitter = seededIntegers(`reconcile ${d}`, d * Q, 0, 16 * 5 - 1);
    const hints = seededIntegers('hints', d * Q, 0, 3);
    const dither = seededBytes('dither', Q);
    const nearEdge = (pick) => mod(Math.round(((pick % 16) * Q) / 16) + (pick >> 4) - 2, Q);
    const vectors = range(Q).map((i) => [i, ...jitter.slice(d * i + 1, d * i + d).map(nearEdge)]);

    const sender = vectors.map((v, i) => ({ v, dither: dither[i] & 1 }));
    const expected = sender.map(({ v, dither }) => modelHint(v, dither));
    expect(
      reconcile(sender)
        .map(({ hint, bit }) => [...hint, bit])
        .join(' '),
    ).toBe(expected.map((hint, i) => [...hint, modelKeyBit(vectors[i], hint)]).join(' '));

    const receiver = vectors.map((v, i) => ({ v, hint: hints.slice(d * i, d * i + d) }));
    expect(reconcile(receiver).map(({ bit }) => bit)).toEqual(
      receiver.map(({ v, hint }) => modelKeyBit(v, hint)),
    );
  });

  test.each([
    [512, 769],
    [1024, 12289],
  ])('the repetition code for n = %i, q = %i switches exactly at its threshold', (n, q) => {
    const copies = n / 256;
    const threshold = Math.floor((n * q) / 1024);
    // Bit i has a total distance of threshold - 128 + i, shared among its copies on alternate sides.
    const poly = range(n).map((index) => {
      const [i, copy] = [index % 256, index >> 8];
      return (q >> 1) + (copy % 2 ? 1 : -1) * Math.floor((threshold - 128 + i + copy) / copies);
    });
    const message = bytesOf(callWithWords(probe, 'decode', [n, q, 0, 1, 0], poly, 16));
    expect(range(256).map((i) => bitAt(message, i))).toEqual(
      range(256).map((i) => Number(i < 128)),
    );
  });

  test('the E8 decoder meets its checkpoints', () => {
    const blocks = [
      new Array(8).fill(1920),
      [0, 0, 3840, 3840, 0, 0, 3840, 3840],
      [3840, 3840, 3840, 0, 1920, 0, 0, 0],
      [1920, 1920, 1920, 1920, 3840, 3840, 3840, 3841],
      [100, 3700, 7000, 4500, 1500, 2500, 7600, 3000],
    ];
    expect(decodeE8(blocks, 512, 7681)).toEqual([0, 6, 1, 4, 8]);
  });

  test.each([
    [512, 3329],
    [640, 7681],
    [768, 7681],
    [1024, 12289],
  ])('the E8 decoder for n = %i, q = %i equals brute force, ties included', (n, q) => {
    // Every block of 0, q / 4 and q / 2 gives all the kinds of tie, and the largest costs.
    const ties = range(3 ** 8).map((code) =>
      range(8).map((j) => (Math.floor(code / 3 ** j) % 3) * (q >> 2)),
    );
    const values = seededIntegers(`e8 ${q}`, 8 * 2000, 0, q - 1);
    const blocks = [...ties, ...range(2000).map((i) => values.slice(8 * i, 8 * i + 8))];
    expect(decodeE8(blocks, n, q)).toEqual(blocks.map((block) => nearestCodeword(block, q)));
  });
});
