// The directions in which an AKCN-E8 block fails, in the kernels' rings and blocks. With Y = X^16 a ring
// element is D = n / 16 rows of 16 lanes, and a block lies in one lane. Along a direction y, each
// product adds 16 independent bilinear forms in D variables, whose matrix is a Hankel matrix of y.

import { addAt, memoized } from './numeric.js';
import { logDeterminant, type Tridiagonal, tridiagonalize } from './tridiagonal.js';

export const LANES = 16;
/** Rows from one coordinate of a block to the next. */
const ROW_STRIDE = 13;
const HAMMING_GENERATORS = [0x0f, 0x3c, 0xf0, 0xaa];
/** Below the reciprocal of every form's largest eigenvalue. */
const PROBING_SCALE = 1 / 32;

/**
 * The directions in which noise can carry a block to another codeword: every choice of signs on
 * each weight-4 word of the extended Hamming code. Of y and -y only one is listed, leaving 112.
 */
export function failureDirections(): number[][] {
  const words = HAMMING_GENERATORS.reduce(
    (span, generator) => span.flatMap((word) => [word, word ^ generator]),
    [0],
  );
  return words
    .filter((word) => word !== 0 && word !== 0xff)
    .flatMap((word) => {
      let vectors: number[][] = [[]];
      for (let j = 0; j < 8; j++) {
        const entries = (word >> j) & 1 ? [1, -1] : [0];
        vectors = vectors.flatMap((start) => entries.map((entry) => [...start, entry]));
      }
      return vectors.filter((y) => y.find((entry) => entry !== 0) === 1);
    });
}

/** Where n is no power of two, the modulus is 1 - Z + Z² - … in a power Z of X, with this degree. */
const ALTERNATING_DEGREES: Readonly<Record<number, number>> = { 640: 4, 768: 2 };
export const CYCLOTOMIC_DEGREES = [640, 768];

/** Y^k for k < 2D, reduced over the integers. */
function reducedPowers(n: number): Float64Array[] {
  const rows = n / LANES;
  const degree = ALTERNATING_DEGREES[n] ?? 1;
  let power = new Float64Array(rows);
  power[0] = 1;
  return Array.from({ length: 2 * rows }, () => {
    const current = power;
    const overflow = current[rows - 1] as number;
    power = new Float64Array(rows);
    power.set(current.subarray(0, -1), 1);
    for (let term = 0; term < degree; term++) {
      addAt(power, (term * rows) / degree, term % 2 ? overflow : -overflow);
    }
    return current;
  });
}

/** Directions whose products have the same law. */
export interface DirectionClass {
  /** The form where the lanes' sum stays below 16, and where it carries into Y. */
  readonly forms: readonly [Tridiagonal, Tridiagonal];
  count: number;
}

export const directionClasses = memoized((n: number): DirectionClass[] => {
  const rows = n / LANES;
  const groups = rows / 8;
  // Modulo X^n + 1 a shift only changes signs, so every group of 16 blocks is like the first.
  const distinctGroups = n in ALTERNATING_DEGREES ? groups : 1;
  const powers = reducedPowers(n);
  const classes = new Map<string, DirectionClass>();
  for (const y of failureDirections()) {
    for (let group = 0; group < distinctGroups; group++) {
      const along = powers.map((power) =>
        y.reduce(
          (sum, sign, j) => sum + sign * (power[(8 * group + ROW_STRIDE * j) % rows] as number),
          0,
        ),
      );
      const form = (carry: number) =>
        tridiagonalize(rows, (i, j) => along[i + j + carry] as number);
      const forms = [form(0), form(1)] as const;
      // The determinant depends on every eigenvalue, so equal values mean equal laws.
      const key = forms.map((each) => logDeterminant(each, PROBING_SCALE).toFixed(11)).join();
      const known = classes.get(key) ?? { forms, count: 0 };
      known.count += (2 * groups) / distinctGroups;
      classes.set(key, known);
    }
  }
  return [...classes.values()];
});
