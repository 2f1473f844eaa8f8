// AKCN-E8 as its paper defines it: the ring X^n + 1, with blocks taken at stride n / 8.

import { RING_DEGREES } from '../families/limits.js';
import type { E8Parameters, E8Set } from '../families/parameters.js';
import { binomialAttacks } from './core-svp.js';
import { decoderBound, failureEstimate } from './e8-decoder.js';
import { CYCLOTOMIC_DEGREES, failureDirections } from './e8-directions.js';
import { logSumExp, valleyMinimum } from './numeric.js';
import type { FailureFigure, FailureFigures, LatticeFigures } from './types.js';

const TILT_STEPS = 2 ** 20;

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
export function strideBound(set: E8Set): number {
  const { n, q, eta, etaError = eta, dv } = set;
  const plain = (eta / 2) * (etaError / 2);
  const rounded = (eta / 2) * (etaError / 2 + uniformRoundingVariance(set));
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
      return products + 8 * etaError * logCosh(theta / 2) + 4 * rounding - theta * threshold;
    }, TILT_STEPS - 1);
  });
  return Math.log2((2 * n) / 8) + logSumExp(terms) / Math.LN2;
}

export function e8Figures(set: E8Set): LatticeFigures {
  const { n, q, eta, etaError = eta } = set;
  const attacks = binomialAttacks(n, q, eta, etaError);
  const gaussian: FailureFigure = { log2: gaussianEstimate(set), basis: 'estimate' };
  const inPaper = (): FailureFigure => ({ log2: strideBound(set), basis: 'bound' });
  if (!RING_DEGREES.e8.includes(n)) {
    const paperBlocks = inPaper();
    return { failure: { chernoff: paperBlocks, paperBlocks, gaussian }, attacks };
  }
  const decoder: FailureFigure = { log2: decoderBound(set), basis: 'bound' };
  const failure: FailureFigures = {
    chernoff: decoder,
    decoder,
    saddlepoint: { log2: failureEstimate(set), basis: 'estimate' },
    // The paper's blocks belong to X^n + 1, which these degrees cannot use.
    ...(!CYCLOTOMIC_DEGREES.includes(n) && { paperBlocks: inPaper() }),
    gaussian,
  };
  return { failure, attacks };
}
