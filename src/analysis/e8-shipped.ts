// The failure rate of AKCN-E8 as the kernels run it, in their rings and blocks. With Y = X^16 a ring
// element is D = n / 16 rows of 16 lanes, and a block lies in one lane. Along a direction y, each
// product adds 16 independent bilinear forms in D variables, whose matrix is a Hankel matrix of y.

import type { E8Set } from '../families/parameters.js';
import { failureDirections, type ShippedFigures } from './e8.js';
import { meanSquare, roundingLaw, tilted } from './law.js';
import { addAt, logErfc, logSumExp, memoized, valleyBottom } from './numeric.js';
import { logDeterminant, type Tridiagonal, tridiagonalize } from './tridiagonal.js';

const LANES = 16;
/** Rows from one coordinate of a block to the next. */
const ROW_STRIDE = 13;
const TILT_STEPS = 2 ** 11;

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

/** For each direction, its form where the lanes' sum stays below 16 and where it carries into Y. */
function directionForms(n: number, groups: number): (readonly [Tridiagonal, Tridiagonal])[] {
  const rows = n / LANES;
  const powers = reducedPowers(n);
  return failureDirections().flatMap((y) =>
    Array.from({ length: groups }, (_, group) => {
      const along = powers.map((power) =>
        y.reduce(
          (sum, sign, j) => sum + sign * (power[(8 * group + ROW_STRIDE * j) % rows] as number),
          0,
        ),
      );
      const form = (carry: number) =>
        tridiagonalize(rows, (i, j) => along[i + j + carry] as number);
      return [form(0), form(1)] as const;
    }),
  );
}

/**
 * The logarithms of Chernoff's bound exp(K(θ) - θB) at its best step, and of the tail that it bounds
 * if the tilted noise is Gaussian: the bound times exp(z²/2)·Q(z), where z² is θ²·K''(θ).
 */
function boundAndEstimate(exponent: (step: number) => number): readonly [number, number] {
  const step = valleyBottom(exponent, TILT_STEPS);
  const bound = exponent(step);
  const curvature = exponent(step - 1) - 2 * bound + exponent(step + 1);
  const x = step * Math.sqrt(curvature / 2);
  return [bound, Number.isFinite(x) ? bound + x * x + logErfc(x) - Math.LN2 : bound];
}

export function shippedFigures({ n, q, eta, etaError = eta, du, dv }: E8Set): ShippedFigures {
  const variance = etaError / 2;
  const plainScale = Math.sqrt((eta / 2) * variance);
  const roundingVariance = du && meanSquare(roundingLaw(q, 2 ** du));
  const roundedScale = Math.sqrt((eta / 2) * (variance + roundingVariance));
  // A non-zero symmetric integer matrix has an eigenvalue of size 1 or more, which bounds θ.
  const thetaAt = (step: number): number => step / TILT_STEPS / roundedScale;
  const rounding = roundingLaw(q, 2 ** dv);
  const besideProducts = memoized((step: number) => {
    const theta = thetaAt(step);
    const worse = Math.max(tilted(rounding, theta).cumulant, tilted(rounding, -theta).cumulant);
    return 4 * ((theta * theta * variance) / 2 + worse) - theta * (q - 3);
  });
  const cumulantOf = (form: Tridiagonal) =>
    memoized((step: number) => {
      const theta = thetaAt(step);
      return (
        -(logDeterminant(form, theta * plainScale) + logDeterminant(form, theta * roundedScale)) / 2
      );
    });

  // Modulo X^n + 1 a shift only changes signs, so every group of 16 blocks is like the first.
  const groups = n / LANES / 8;
  const distinctGroups = n in ALTERNATING_DEGREES ? groups : 1;
  const terms = directionForms(n, distinctGroups).flatMap((forms) => {
    const direct = cumulantOf(forms[0]);
    const carried = cumulantOf(forms[1]);
    return Array.from({ length: LANES }, (_, lane) =>
      boundAndEstimate((step) => {
        const carries = LANES - 1 - lane;
        const products = (lane + 1) * direct(step) + (carries > 0 ? carries * carried(step) : 0);
        return products + besideProducts(step);
      }),
    );
  });
  const total = (logs: number[]): number =>
    Math.log2((2 * groups) / distinctGroups) + logSumExp(logs) / Math.LN2;
  return {
    decoder: { log2: total(terms.map(([bound]) => bound)), basis: 'bound' },
    saddlepoint: { log2: total(terms.map(([, estimate]) => estimate)), basis: 'estimate' },
  };
}
