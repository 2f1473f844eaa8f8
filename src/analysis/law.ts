import { addAt, mod } from './numeric.js';

/** A distribution on the integers: `mass[i]` is the chance of `min + i`. Neither end is zero. */
export interface Law {
  readonly min: number;
  readonly mass: Float64Array;
}

export function largestValue({ min, mass }: Law): number {
  return min + mass.length - 1;
}

/** Visits each value that can occur. */
export function forEachValue(law: Law, visit: (value: number, chance: number) => void): void {
  const { min, mass } = law;
  for (let i = 0; i < mass.length; i++) {
    const chance = mass[i] as number;
    if (chance > 0) visit(min + i, chance);
  }
}

/** A law from masses on -reach..reach, without the zeros at its ends. */
export function centredLaw(mass: Float64Array): Law {
  const first = mass.findIndex((chance) => chance > 0);
  const last = mass.findLastIndex((chance) => chance > 0);
  return { min: first - (mass.length - 1) / 2, mass: mass.subarray(first, last + 1) };
}

/** Gathers the chances that `fill` gives to values within -reach..reach. */
export function collectLaw(
  reach: number,
  fill: (add: (value: number, chance: number) => void) => void,
): Law {
  const mass = new Float64Array(2 * reach + 1);
  fill((value, chance) => addAt(mass, reach + value, chance));
  return centredLaw(mass);
}

function reachOf(law: Law): number {
  return Math.max(-law.min, largestValue(law));
}

/** From the relative weights of 0, of each of ±1, of each of ±2, and so on. */
export function symmetricLaw(weights: readonly number[]): Law {
  const largest = Math.max(...weights);
  const scaled = [...weights.slice(1).reverse(), ...weights].map((weight) => weight / largest);
  const total = scaled.reduce((a, b) => a + b);
  return centredLaw(Float64Array.from(scaled, (weight) => weight / total));
}

/** Heads in `eta` coin flips, minus heads in `eta` more. */
export function binomialLaw(eta: number): Law {
  const weights = [1];
  for (let x = 0; x < eta; x++) weights.push(((weights[x] as number) * (eta - x)) / (eta + x + 1));
  return symmetricLaw(weights);
}

/** What rounding to one of `levels` points, and back, adds to a uniform value mod q. */
export function roundingLaw(q: number, levels: number): Law {
  const half = Math.floor(q / 2);
  return collectLaw(half, (add) => {
    for (let x = 0; x < q; x++) {
      const level = Math.floor((2 * x * levels + q) / (2 * q)) % levels;
      const restored = Math.floor((2 * level * q + levels) / (2 * levels));
      add(mod(restored - x + half, q) - half, 1 / q);
    }
  });
}

export function negated(law: Law): Law {
  return { min: -largestValue(law), mass: law.mass.slice().reverse() };
}

function combined(a: Law, b: Law, reach: number, join: (x: number, y: number) => number): Law {
  return collectLaw(reach, (add) =>
    forEachValue(a, (x, first) => forEachValue(b, (y, second) => add(join(x, y), first * second))),
  );
}

export function sumLaw(a: Law, b: Law): Law {
  return combined(a, b, reachOf(a) + reachOf(b), (x, y) => x + y);
}

export function productLaw(a: Law, b: Law): Law {
  return combined(a, b, reachOf(a) * reachOf(b), (x, y) => x * y);
}

export function withRandomSign(law: Law): Law {
  return productLaw(law, symmetricLaw([0, 1]));
}

function moment(law: Law, power: number): number {
  let sum = 0;
  forEachValue(law, (value, chance) => {
    sum += chance * value ** power;
  });
  return sum;
}

/** The root of the mean square, which is the standard deviation if the mean is 0. */
export function deviationOf(law: Law): number {
  return Math.sqrt(moment(law, 2));
}

/** It is 0 for a Gaussian, and negative for a flatter law. */
export function excessKurtosis(law: Law): number {
  return moment(law, 4) / moment(law, 2) ** 2 - 3;
}

/** A law with each chance multiplied by exp(θ·value), and scaled back to a total of 1. */
export interface TiltedLaw extends Law {
  /** ln E[exp(θ·value)] under the original law. */
  readonly cumulant: number;
  readonly mean: number;
  readonly variance: number;
}

export function tilted({ min, mass }: Law, theta: number): TiltedLaw {
  const weights = new Float64Array(mass.length);
  let peak = -Infinity;
  for (let i = 0; i < mass.length; i++) {
    weights[i] = Math.log(mass[i] as number) + theta * (min + i);
    peak = Math.max(peak, weights[i] as number);
  }
  let total = 0;
  let weighted = 0;
  for (let i = 0; i < mass.length; i++) {
    const weight = Math.exp((weights[i] as number) - peak);
    weights[i] = weight;
    total += weight;
    weighted += weight * (min + i);
  }
  const mean = weighted / total;
  let variance = 0;
  for (let i = 0; i < mass.length; i++) {
    weights[i] = (weights[i] as number) / total;
    variance += (weights[i] as number) * (min + i - mean) ** 2;
  }
  return { min, mass: weights, cumulant: peak + Math.log(total), mean, variance };
}
