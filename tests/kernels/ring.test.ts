import { expect, test } from 'vitest';
import { akcnRows } from '../../src/families/akcn.js';
import { newHopeRows } from '../../src/families/newhope.js';
import { admittedRings, fullestRings } from '../research/admitted.js';
import { describeProbe } from '../support/probes.js';
import { seededIntegers } from '../support/random.js';
import { callWithWords, mod } from './support.js';

const sizes = [...newHopeRows, ...akcnRows].map(([, , n, q]) => `${n},${q}`);
const blockOrderRings = [...new Set([...sizes, '256,3329'])].map((key) => [
  ...key.split(',').map(Number),
  0,
]);
const naturalOrderRings = [
  [1024, 12289, 7],
  [512, 12289, 49],
  [512, 12289, 10968],
];
const rings = [...blockOrderRings, ...naturalOrderRings];
/** Custom rings that come nearest to overflow, among them those whose sums are folded. */
const customRings = fullestRings.filter(({ n }) => n > 512).map(({ n, q }) => [n, q, 0]);
const moduli = [...new Set(rings.map(([, q]) => q))];

/** X^n modulo f, as [degree, coefficient] terms. */
function overflowTerms(n: number) {
  if (n === 768)
    return [
      [384, 1],
      [0, -1],
    ];
  if (n === 640)
    return [
      [480, 1],
      [320, -1],
      [160, 1],
      [0, -1],
    ];
  return [[0, -1]];
}

function schoolbook(a: number[], b: number[], q: number): number[] {
  const n = a.length;
  const product = new Float64Array(2 * n);
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) product[i + j] += a[i] * b[j];
  for (let i = 2 * n - 1; i >= n; i--) {
    for (const [degree, sign] of overflowTerms(n)) product[i - n + degree] += sign * product[i];
  }
  return Array.from(product.subarray(0, n), (value) => mod(value, q));
}

function operands(n: number, q: number): number[][] {
  const random = (label) => seededIntegers(`${label} ${n} ${q}`, n, -q, q);
  const signs = (label, size) => random(label).map((value) => (value < 0 ? -size : size));
  const constant = (value) => new Array(n).fill(value);
  return [
    [random('a'), random('b')],
    [constant(q - 1), constant(q - 1)],
    [constant(1 - q), constant((q - 1) / 2)],
    [signs('c', q - 1), signs('d', q - 1)],
    [signs('e', (q + 1) / 2), random('f')],
  ].flat();
}

/** The remainder of `poly` modulo X^m - gamma. */
function remainder(poly: number[], m: number, gamma: number, q: number): number[] {
  const result = new Array(m).fill(0);
  for (let i = poly.length - 1; i >= 0; i--)
    result[i % m] = mod(result[i % m] * gamma + poly[i], q);
  return result;
}

function tests(probe) {
  test.each(moduli)('arithmetic modulo %i is exact and within its bounds for every input', (q) => {
    expect(() => callWithWords(probe, 'modular_arithmetic', [512, q], [], 0)).not.toThrow();
  });

  test.each(moduli)('compression modulo %i follows its formula for every input', (q) => {
    expect(() => callWithWords(probe, 'compression', [512, q], [], 0)).not.toThrow();
  });

  test('packing writes and reads the lowest bit first, at every width', () => {
    expect(probe('packing_widths').value).toBe(0);
  });

  test.each([...rings, ...customRings])(
    'n = %i, q = %i, root %i: products equal schoolbook',
    (n, q, root) => {
      const polys = operands(n, q);
      const parameters = [n, q, root, polys.length / 2];
      const results = callWithWords(probe, 'multiply', parameters, polys.flat(), n * polys.length);
      for (let i = 0; i < polys.length; i += 2) {
        const product = results.slice(i * n, (i + 1) * n).map((value) => mod(value, q));
        expect(product).toEqual(schoolbook(polys[i], polys[i + 1], q));
      }
    },
  );

  test.each(rings)(
    'n = %i, q = %i, root %i: extreme transformed values do not overflow',
    (...ring) => {
      expect(() => callWithWords(probe, 'extreme_transformed_values', ring, [], 0)).not.toThrow();
    },
  );

  test('extreme transformed values overflow in no ring that custom parameters may use', () => {
    for (const { n, q } of admittedRings) {
      const run = () => callWithWords(probe, 'extreme_transformed_values', [n, q, 0], [], 0);
      expect(run, `n = ${n}, q = ${q}`).not.toThrow();
    }
  });

  test.each([
    // n, q, m, the first three gammas and the last
    [512, 12289, 1, 49, 12240, 1263, 1254],
    [1024, 12289, 1, 7, 12282, 1936, 8778],
    [512, 7681, 2, 62, 7619, 5322, 1115],
    [640, 7681, 5, 9, 7672, 7404, 1707],
    [768, 7681, 3, 20, 7661, 1469, 7297],
    [1024, 3329, 8, 17, 3312, 2761, 1175],
    [1024, 2017, 64, 227, 1790, 459, 1164],
    [512, 1601, 16, 13, 1588, 1081, 739],
    [512, 1409, 8, 21, 1388, 1038, 671],
    [1024, 769, 8, 7, 762, 434, 110],
  ])('n = %i, q = %i: the transform lists the remainders in order', (n, q, m, ...gammas) => {
    const poly = seededIntegers('transform', n, 0, q - 1);
    const transformed = callWithWords(probe, 'transform', [n, q], poly, n);
    expect([...transformed.slice(0, 3 * m), ...transformed.slice(-m)]).toEqual(
      gammas.flatMap((gamma) => remainder(poly, m, gamma, q)),
    );
  });
}

describeProbe('tests/kernels/ring.c', tests, ['wasm-relaxed']);
