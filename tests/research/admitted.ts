// Seeded samples of the parameters that the kernels admit.
import fc from 'fast-check';
import { range } from '../../src/analysis/numeric.js';
import {
  ETAS,
  FRODO_BITS,
  FRODO_DIMENSIONS,
  FRODO_MODULI,
  MAX_NOISE_WEIGHTS,
  RING_DEGREES,
  ringModuli,
} from '../../src/families/limits.js';

/** Every admitted degree and modulus. */
export const admittedRings = RING_DEGREES.e8.flatMap((n) => ringModuli(n).map((q) => ({ n, q })));

/** For each degree and depth of transform, the largest modulus, which comes nearest to overflow. */
export const fullestRings = [
  ...new Map(admittedRings.map(({ n, q }) => [`${n} ${(q - 1) & (1 - q)}`, { n, q }])).values(),
];

/** The repetition code needs a power of two. */
export const runsInRing = ({ kind, n }) => RING_DEGREES[kind].includes(n);

/** Limits are where faults lie, so each end of a list comes up a quarter of the time. */
const pick = (values) =>
  fc.oneof(fc.constantFrom(...values), fc.constantFrom(values[0], values.at(-1)));

/** Sets in one ring, of either code and form. */
export function setsInRing({ n, q }) {
  const [eta, bits] = [pick(ETAS), pick(range(1, Math.floor(Math.log2(q))))];
  const t = bits.map((dv) => 2 ** dv);
  return fc
    .tuple(
      fc.oneof(
        fc.record({ kind: fc.constant('ring'), etaSecret: eta, etaError: eta, t }),
        fc.record({ kind: fc.constant('e8'), eta, du: bits, dv: bits }),
      ),
      fc.constantFrom('CPA', 'CCA'),
    )
    .map(([fields, form]) => ({ ...fields, n, q, form }))
    .filter(runsInRing);
}

export function matrixSets(dimensions = FRODO_DIMENSIONS) {
  return fc.record({
    kind: fc.constantFrom('frodo', 'frodokem'),
    n: pick(dimensions),
    q: pick(FRODO_MODULI),
    bitsPerEntry: pick(FRODO_BITS),
    noise: pick(range(2, MAX_NOISE_WEIGHTS)).chain((length) =>
      fc.array(fc.integer({ min: 1, max: 20 }), { minLength: length, maxLength: length }),
    ),
  });
}

export const sample = (sets, count, seed) =>
  fc.sample(sets, { numRuns: count, seed, unbiased: true });
