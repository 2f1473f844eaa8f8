// The chance that a sum of independent integers is large. A Fourier transform has only absolute
// precision, so each law is first tilted until the sum is centred on the threshold. The terms that
// make up the tail are then the largest ones, and the tilt is undone in logarithms.
import { forEachValue, type Law, largestValue, type TiltedLaw, tilted } from './law.js';
import { addAt, fourierTransform, log2Sum, mod } from './numeric.js';
import type { FailureFigure } from './types.js';

export type Sum<Term extends Law = Law> = readonly (readonly [copies: number, law: Term])[];

export interface Tail {
  readonly convolution: FailureFigure;
  readonly chernoff: FailureFigure;
}

/** Reached only when the threshold is the sum's largest value, where the best tilt is infinite. */
const LARGEST_TILT = 1024;
const BISECTIONS = 24;
/** The transform spans this many deviations of the tilted sum, so that nothing wraps around. */
const DEVIATIONS = 32;
/** A tilted tail below this could be the transform's rounding error. */
const NOISE_FLOOR = 1e-9;

function total<Term extends Law>(sum: Sum<Term>, of: (law: Term) => number): number {
  return sum.reduce((result, [copies, law]) => result + copies * of(law), 0);
}

function tiltedSum(sum: Sum, theta: number): Sum<TiltedLaw> {
  return sum.map(([copies, law]) => [copies, tilted(law, theta)]);
}

function centringTilt(sum: Sum, threshold: number): number {
  const fallsShort = (theta: number): boolean =>
    total(tiltedSum(sum, theta), (law) => law.mean) < threshold;
  if (!fallsShort(0)) return 0;
  let low = 0;
  let high = 2 ** -8;
  while (high < LARGEST_TILT && fallsShort(high)) [low, high] = [high, 2 * high];
  for (let i = 0; i < BISECTIONS; i++) {
    const middle = (low + high) / 2;
    if (fallsShort(middle)) low = middle;
    else high = middle;
  }
  return high;
}

export interface ChernoffBound {
  readonly log2: number;
  readonly theta: number;
  /** The sum under the tilt θ, and its variance. */
  readonly centred: Sum<TiltedLaw>;
  readonly variance: number;
}

/** Chernoff's bound on P(sum >= threshold), by default at the best θ. */
export function chernoffBound(
  sum: Sum,
  threshold: number,
  theta = centringTilt(sum, threshold),
): ChernoffBound {
  const centred = tiltedSum(sum, theta);
  const exponent = total(centred, (law) => law.cumulant) - theta * threshold;
  const log2 = total(sum, largestValue) < threshold ? -Infinity : exponent / Math.LN2;
  return { log2, theta, centred, variance: total(centred, (law) => law.variance) };
}

/** The law of the sum modulo `size`. */
function wrappedSum(sum: Sum, size: number): Float64Array {
  const logLength = new Float64Array(size);
  const angle = new Float64Array(size);
  const real = new Float64Array(size);
  const imaginary = new Float64Array(size);
  for (const [copies, law] of sum) {
    real.fill(0);
    imaginary.fill(0);
    forEachValue(law, (value, chance) => addAt(real, mod(value, size), chance));
    fourierTransform(real, imaginary);
    for (let k = 0; k < size; k++) {
      const re = real[k] as number;
      const im = imaginary[k] as number;
      addAt(logLength, k, (copies / 2) * Math.log(re * re + im * im));
      addAt(angle, k, copies * Math.atan2(im, re));
    }
  }
  // Transforming the conjugate inverts the transform, since the result is real.
  for (let k = 0; k < size; k++) {
    const length = Math.exp(logLength[k] as number) / size;
    real[k] = length * Math.cos(angle[k] as number);
    imaginary[k] = -length * Math.sin(angle[k] as number);
  }
  fourierTransform(real, imaginary);
  return real;
}

/**
 * `events` · P(sum >= threshold). With a `weight` in (0, 1], each value from the threshold up counts
 * by its weight. Every count of copies must be positive.
 */
export function upperTail(
  sum: Sum,
  threshold: number,
  events: number,
  weight: (value: number) => number = () => 1,
): Tail {
  const largest = total(sum, largestValue);
  if (largest < threshold) {
    return {
      convolution: { log2: -Infinity, basis: 'exact' },
      chernoff: { log2: -Infinity, basis: 'bound' },
    };
  }
  const { theta, centred, variance, log2: log2Bound } = chernoffBound(sum, threshold);
  const log2 = Math.log2(events) + log2Bound;
  const chernoff: FailureFigure = { log2, basis: 'bound' };

  const mean = total(centred, (law) => law.mean);
  const longest = Math.max(...sum.map(([, law]) => law.mass.length));
  const size = 2 ** Math.ceil(Math.log2(DEVIATIONS * Math.sqrt(variance) + 2 * longest));
  const chances = wrappedSum(centred, size);
  let share = 0;
  const first = Math.max(threshold, Math.ceil(mean - size / 2));
  for (let x = first; x < mean + size / 2 && x <= largest; x++) {
    share += (chances[mod(x, size)] as number) * Math.exp(-theta * (x - threshold)) * weight(x);
  }
  // A law with wide gaps can leave almost nothing near the threshold. The bound still holds then.
  if (share < NOISE_FLOOR) return { convolution: chernoff, chernoff };
  return { convolution: { log2: log2 + Math.log2(Math.min(share, 1)), basis: 'exact' }, chernoff };
}

/** The chance of one tail or the other. */
export function eitherTail(a: Tail, b: Tail): Tail {
  const add = (x: FailureFigure, y: FailureFigure): FailureFigure => ({
    log2: log2Sum([x.log2, y.log2]),
    basis: x.basis === y.basis ? x.basis : 'bound',
  });
  return { convolution: add(a.convolution, b.convolution), chernoff: add(a.chernoff, b.chernoff) };
}
