// AKCN-E8 as its paper defines it: the ring X^n + 1, with blocks taken at stride n / 8.

import type { E8Parameters, E8Set } from '../families/parameters.js';
import { binomialAttacks } from './core-svp.js';
import { logSumExp, valleyMinimum } from './numeric.js';
import type { FailureFigures, LatticeFigures } from './types.js';

export type ShippedFigures = Required<Pick<FailureFigures, 'decoder' | 'saddlepoint'>>;

const HAMMING_GENERATORS = [0x0f, 0x3c, 0xf0, 0xaa];
const TILT_STEPS = 2 ** 20;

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

/** The variance of a rounding error in u that is uniform over one step. */
function uniformRoundingVariance({ q, du }: E8Parameters): number {
  return du ? (q * q - 1) / (12 * 4 ** du) : 0;
}

/** The paper's figure: the chance that a block, as eight independent Gaussians, leaves a ball. */
export function gaussianEstimate(
  set: E8Set,
  roundingVariance = uniformRoundingVariance(set),
  blocks = set.n / 8,
): number {
  const { n, q, eta, etaError = eta, dv } = set;
  const variance = (eta / 2) * n * (etaError + roundingVariance) + etaError / 2;
  const radius = Math.max(0, (q - 1) / 2 - Math.SQRT2 * (q / 2 ** dv + 1));
  const h = (radius * radius) / (2 * variance);
  return Math.log2(blocks * (1 + h + h ** 2 / 2 + h ** 3 / 6)) - h / Math.LN2;
}

/** |y(ζ)|² at the eight roots of X^8 + 1. */
function spectrum(y: readonly number[]): number[] {
  return y.map((_, root) => {
    const angle = (Math.PI * (2 * root + 1)) / 8;
    const part = (wave: (x: number) => number): number =>
      y.reduce((sum, entry, j) => sum + entry * wave(angle * j), 0);
    return part(Math.cos) ** 2 + part(Math.sin) ** 2;
  });
}

const logTwiceSinh = (x: number): number => x + Math.log(-Math.expm1(-2 * x));
const logCosh = (x: number): number => x + Math.log1p(Math.exp(-2 * x)) - Math.LN2;

/** A Chernoff bound along each direction, with small values replaced by Gaussians, which dominate them. */
export function strideBound(set: E8Parameters): number {
  const { n, q, eta, dv } = set;
  const plain = (eta / 2) ** 2;
  const rounded = (eta / 2) * (eta / 2 + uniformRoundingVariance(set));
  // A wrong codeword needs q - 1, and the roundings to integers may supply 4 of it.
  const threshold = q - 5;
  const terms = failureDirections().map((y) => {
    const gains = spectrum(y);
    const pole = 1 / Math.sqrt(rounded * Math.max(...gains));
    return valleyMinimum((step) => {
      const theta = (pole * step) / TILT_STEPS;
      let products = 0;
      for (const gain of gains) {
        const x = theta * theta * gain;
        products -= (n / 16) * (Math.log1p(-x * plain) + Math.log1p(-x * rounded));
      }
      const half = theta / 2 ** (dv + 1);
      const rounding = logTwiceSinh(half * q) - logTwiceSinh(half) - Math.log(q);
      return products + 8 * eta * logCosh(theta / 2) + 4 * rounding - theta * threshold;
    }, TILT_STEPS - 1);
  });
  return Math.log2((2 * n) / 8) + logSumExp(terms) / Math.LN2;
}

export function e8Figures(set: E8Set, bound: number, shipped?: ShippedFigures): LatticeFigures {
  const { n, q, eta, etaError = eta } = set;
  return {
    failure: {
      chernoff: { log2: bound, basis: 'bound' },
      gaussian: { log2: gaussianEstimate(set), basis: 'estimate' },
      ...shipped,
    },
    attacks: binomialAttacks(n, q, eta, etaError),
  };
}
