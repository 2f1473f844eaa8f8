import { describe, expect, test } from 'vitest';
import { describeProbe } from '../support/probes.js';
import { bigEndian, fromBigEndian, nistCurves } from './nist-curves.js';

// native/api/construction.h
const OK = 0;
const PUBLIC_KEY_OFF_CURVE = 6;
const NO_SCALAR = 8;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const padded = (bytes: Buffer, length: number) => Buffer.concat([bytes], length);

describeProbe('tests/kernels/nist.c', (probe) => {
  describe.each(nistCurves)('P-$bits', (curve) => {
    const { bits, width, p, order, seeded, multiple } = curve;

    function run(name: string, records: Buffer[]) {
      const input = Buffer.concat(records);
      const options = {
        argument: (records.length << 16) + bits,
        input,
        outputLength: input.length,
      };
      const { value, output } = probe(name, options);
      expect(value).toBe(0);
      const { length } = records[0];
      return records.map((_, index) =>
        Buffer.from(output.subarray(index * length).subarray(0, length)),
      );
    }

    /** Runs a probe on records of little-endian 64-byte numbers. */
    function runOnNumbers(name: string, records: bigint[][]) {
      const encode = (values) =>
        Buffer.concat(values.map((value) => bigEndian(value, 64).reverse()));
      return run(name, records.map(encode)).map((record) =>
        range(record.length / 64).map((i) =>
          fromBigEndian(record.subarray(64 * i, 64 * i + 64).reverse()),
        ),
      );
    }

    /** Each case is the pieces of the coins, and the peer's point. */
    function encapsulations(cases: [bigint[], Buffer][]) {
      const records = cases.map(([pieces, peer]) => {
        const coins = Buffer.concat(
          pieces.map((piece) => bigEndian(piece, width)),
          128,
        );
        return padded(Buffer.concat([coins, peer]), 480);
      });
      return run('encapsulations', records).map((record) =>
        record[256] === OK
          ? [record.subarray(288, 289 + 2 * width), record.subarray(416, 416 + width)]
          : record[256],
      );
    }
    const expected = (scalar: bigint, peer: Buffer) => [
      multiple(scalar),
      curve.secret(scalar, peer),
    ];

    test('equals node:crypto on random and edge scalars and points', () => {
      // Windows that are all alike reach every table entry with either sign.
      const uniform = range(30).map((digit) =>
        BigInt.asUintN(bits, (BigInt(digit + 1) * (2n ** 385n - 1n)) / 31n),
      );
      const small = [1n, 2n, 15n, 16n, 17n, 31n, 32n, 33n, 34n, 2n ** 20n, 2n ** BigInt(bits - 1)];
      const edges = [
        ...small,
        ...small.map((scalar) => order - scalar),
        order / 2n,
        order / 2n + 1n,
      ];
      const edgePoints = [
        multiple(1n),
        multiple(order - 1n),
        curve.pointNear(0n, 1n),
        curve.pointNear(p - 1n, -1n),
        curve.pointNear(2n ** BigInt(bits - 1), 1n),
      ];
      const cases = [
        ...[...uniform, ...edges, ...range(10).map((index) => seeded(`scalar ${index}`))].map(
          (scalar, index) => [scalar, multiple(seeded(`peer ${index}`))],
        ),
        ...edgePoints.flatMap((point) =>
          [1n, order - 1n, seeded('edge')].map((scalar) => [scalar, point]),
        ),
      ];
      expect(encapsulations(cases.map(([scalar, peer]) => [[scalar], peer]))).toEqual(
        cases.map(([scalar, peer]) => expected(scalar, peer)),
      );
    });

    test('refuses a point with another tag, out of range or off the curve', () => {
      expect(encapsulations(curve.badPoints.map((point) => [[5n], point]))).toEqual(
        curve.badPoints.map(() => PUBLIC_KEY_OFF_CURVE),
      );
    });

    test('takes the first piece of its coins that is a scalar, and reduces none', () => {
      const peer = multiple(3n);
      const unfit = [0n, order, order + 1n, 2n ** BigInt(bits) - 1n];
      const pieceCount = bits === 256 ? 4 : 1;
      const fitAfter = range(pieceCount).map((count) => [...unfit.slice(0, count), 9n, 10n, 11n]);
      const neverFit = unfit.map((piece) => [...range(pieceCount).map(() => piece), 9n]);
      expect(encapsulations([...fitAfter, ...neverFit].map((pieces) => [pieces, peer]))).toEqual([
        ...fitAfter.map(() => expected(9n, peer)),
        ...neverFit.map(() => NO_SCALAR),
      ]);
    });

    test('adds equal points, opposite points and the point at infinity', () => {
      const point = (scalar: bigint) =>
        scalar % order ? curve.decode(multiple((scalar + order) % order)) : [0n, 0n];
      const scalars = [0n, 1n, 2n, order - 1n, seeded('sum'), order - seeded('sum')];
      const pairs = scalars.flatMap((a) => scalars.map((b) => [a, b]));
      expect(
        runOnNumbers(
          'sums',
          pairs.map((pair) => pair.flatMap(point)),
        ),
      ).toEqual(pairs.map(([a, b]) => [a + b, a - b].flatMap(point)));
    });

    test('multiplies at the extremes of the stated ranges', () => {
      const count = Math.floor(bits / 27) + 1;
      const top = 90 * Number(p >> BigInt(27 * (count - 1))); // 90^2 is just below 2^13
      const extreme = (pattern: number) =>
        range(16).map(
          (i) => ((pattern >> i) & 1) * (i < count - 1 ? 2 ** 28 + 63 : i < count ? top : 0),
        );
      const value = (limbs) => limbs.reduceRight((sum, limb) => (sum << 27n) + BigInt(limb), 0n);
      const patterns = range(256).map((index) => Number(seeded(`limbs ${index}`) & 0xffffn));
      const pairs = [0, 1, 0xffff, 1 << (count - 1), ...patterns].flatMap((pattern) =>
        [0xffff, pattern].map((other) => [extreme(pattern), extreme(other)]),
      );
      const products = run(
        'products',
        pairs.map((pair) => Buffer.from(new Uint32Array(pair.flat()).buffer)),
      ).map((record) => value(range(count).map((i) => record.readUInt32LE(4 * i))));
      expect(products.map((product) => (product << BigInt(27 * count)) % p)).toEqual(
        pairs.map(([a, b]) => (value(a) * value(b)) % p),
      );
      expect(products.filter((product) => 2n * product >= 3n * p)).toEqual([]);
    });

    test('inverts small, large, sparse and random numbers, and takes zero to zero', () => {
      const values = [
        ...range(bits).flatMap((bit) => [1n << BigInt(bit), p - (1n << BigInt(bit))]),
        ...range(100).flatMap((small) => [BigInt(small), p - BigInt(small + 1)]),
        ...range(200).map((index) => seeded(`inverse ${index}`)),
      ];
      const invert = (numbers) =>
        runOnNumbers(
          'inverses',
          numbers.map((x) => [x]),
        ).flat();
      const inverses = invert(values);
      expect(inverses.map((inverse, index) => (inverse * values[index]) % p)).toEqual(
        values.map((value) => (value ? 1n : 0n)),
      );
      expect(invert(inverses)).toEqual(values);
    });
  });
});
