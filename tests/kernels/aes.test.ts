import { expect, test } from 'vitest';
import { describeProbe } from '../support/probes.js';
import { aesRow, range, seededBytes, wordsOf } from './frodo-model.js';

const WIDTH = 1344;

describeProbe('tests/kernels/aes.c', (probe) => {
  const strip = (name: string, key: Uint8Array, firstRow: number) =>
    wordsOf(probe(name, { input: key, argument: firstRow, outputLength: 16 * WIDTH }).output);

  test.each(['rows', 'rows_without_vaes'])('%s equal those of node:crypto', (name) => {
    for (const firstRow of [0, 248, 256, WIDTH - 8]) {
      const key = seededBytes(`key ${firstRow}`, 16);
      const expected = range(8).flatMap((row) => aesRow(key, firstRow + row, WIDTH));
      expect(strip(name, key, firstRow).join()).toBe(expected.join());
    }
  });

  test('the all-zero key gives the known entries of row 1', () => {
    const entries = strip('rows', new Uint8Array(16), 0).slice(WIDTH + 8, WIDTH + 12);
    const modulo = (q: number) => entries.map((entry) => entry % q);
    expect(modulo(2 ** 11)).toEqual([772, 1389, 1922, 164]);
    expect(modulo(2 ** 12)).toEqual([2820, 1389, 1922, 2212]);
    expect(modulo(2 ** 15)).toEqual([23300, 13677, 22402, 10404]);
  });
});
