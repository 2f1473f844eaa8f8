// The steps from a Chernoff bound to the share of exchanges that fail. docs/reference/analysis.md
// describes them, and says how near they come to long counts.
import { logErfc } from './numeric.js';

/** One of the two products in the noise, at the tilt that centres the noise on its threshold. */
export interface Product {
  /** Its part of the cumulant function. */
  readonly cumulant: number;
  /** The excess kurtoses of its two factors, added. It is 0 for Gaussians. */
  readonly kurtosis: number;
}

/**
 * The corrections below are the first terms of series in the products' cumulant. They hold wherever
 * failures can be counted. Beyond this value they are left to grow no further.
 */
const LARGEST_CUMULANT = 16;

function heldInRange(products: readonly Product[]): Product[] {
  const total = products.reduce((sum, { cumulant }) => sum + cumulant, 0);
  const scale = Math.min(1, LARGEST_CUMULANT / total);
  return products.map(({ cumulant, kurtosis }) => ({ cumulant: scale * cumulant, kurtosis }));
}

/**
 * ln of a tail, by Barndorff-Nielsen's saddlepoint formula. It takes ln of the tail's Chernoff bound,
 * and θ²·K''(θ) at that bound's tilt.
 */
export function logSaddlepointTail(logBound: number, spread: number): number {
  if (logBound === -Infinity) return logBound;
  const w = Math.sqrt(Math.max(0, -2 * logBound));
  // Near the mean the correction is small, and its formula divides 0 by 0.
  const correction = w > 1 ? Math.log(Math.sqrt(spread) / w) / w : 0;
  const deviations = Number.isFinite(correction) ? Math.max(0, w + correction) : w;
  return Math.min(logBound, logErfc(deviations / Math.SQRT2) - Math.LN2);
}

/** ln of what a tail is multiplied by when Gaussian factors give way to the real, flatter ones. */
export function logKurtosisShare(products: readonly Product[], n: number): number {
  const terms = heldInRange(products).map(({ cumulant, kurtosis }) => cumulant ** 2 * kurtosis);
  return terms.reduce((a, b) => a + b) / (2 * n);
}

/** The mean of 1 / N, if N counts one event and a geometric number of others with this mean. */
export function distinctShare(others: number): number {
  return others > 0 ? Math.log1p(others) / others : 1;
}

/**
 * log2 of the chance of any failure, from ln of the mean number of failing positions. Long secrets
 * make all positions fail more often, so that number is taken as Poisson with a gamma-distributed mean.
 * `n` counts the coefficients of one factor.
 */
export function log2AnyFailure(logMean: number, products: readonly Product[], n: number): number {
  const terms = heldInRange(products).map(
    ({ cumulant, kurtosis }) => cumulant ** 2 * (4 + kurtosis),
  );
  const dispersion = Math.expm1(terms.reduce((a, b) => a + b) / n);
  const mean = Math.exp(logMean);
  const chance = -Math.expm1(-mean * distinctShare(mean * dispersion));
  // Too small a mean underflows, and then it is the chance itself.
  return mean > 1e-100 ? Math.log2(chance) : logMean / Math.LN2;
}
