import type { FrodoParameters, FrodoSet } from '../families/parameters.js';
import { cheaperAttack, coreSvp } from './core-svp.js';
import { log2AnyFailure } from './estimate.js';
import {
  deviationOf,
  excessKurtosis,
  type Law,
  productLaw,
  symmetricLaw,
  type TiltedLaw,
} from './law.js';
import { bitsAfterReduction, renyi } from './renyi.js';
import { chernoffBound, type Sum, type Tail, upperTail } from './tail.js';
import type { Attacks, LatticeFigures, PerCostModel } from './types.js';

const SIDE = 8;
const ENTRIES = SIDE * SIDE;
/** A `sigma` up to this many times the noise's deviation passes for a rounding of it. */
const SIGMA_TOLERANCE = 1.1;

/** The noise in one entry, and the least size at which it can change the entry's key bits. */
function entryNoise({ kind, n, q, bitsPerEntry }: FrodoParameters, noise: Law): [Sum, number] {
  const step = q / 2 ** bitsPerEntry;
  const sum: Sum = [
    [2 * n, productLaw(noise, noise)],
    [1, noise],
  ];
  return [sum, kind === 'frodokem' ? step / 2 : step / 4 + 1];
}

export function frodoTail(set: FrodoParameters, noise: Law): Tail {
  const [sum, threshold] = entryNoise(set, noise);
  if (set.kind === 'frodokem') return upperTail(sum, threshold, 2 * ENTRIES);
  // A hint always absorbs a quarter step and never three. In between, the entry's position decides.
  const safe = threshold - 1;
  return upperTail(sum, threshold, 2 * ENTRIES, (x) => Math.min(1, (x - safe) / (2 * safe)));
}

/** log2 of the share of exchanges that fail, from log2 of the tail's sum over the entries. */
function failureEstimate(set: FrodoParameters, noise: Law, log2Sum: number): number {
  const { theta, centred } = chernoffBound(...entryNoise(set, noise));
  // FrodoKEM's authors count half a step as wrong under both signs, but one sign rounds back.
  const ties = set.kind === 'frodokem' ? Math.log((1 + Math.exp(-theta)) / 2) : 0;
  const [, term] = centred[0] as readonly [number, TiltedLaw];
  const product = { cumulant: set.n * term.cumulant, kurtosis: 2 * excessKurtosis(noise) };
  return log2AnyFailure(log2Sum * Math.LN2 + ties, [product, product], SIDE * set.n);
}

export function frodoAttacks(n: number, q: number, sigma: number): Attacks {
  const maxSamples = n + SIDE;
  return coreSvp({ n, q, sigmaSecret: sigma, sigmaError: sigma, maxSamples, convention: 'frodo' });
}

export function frodoFigures(set: FrodoSet): LatticeFigures {
  const { n, q, sigma } = set;
  const noise = symmetricLaw(set.noise);
  // An attacker faces the noise that is drawn, whatever it is said to stand in for.
  const deviation = deviationOf(noise);
  const attacks = frodoAttacks(n, q, sigma <= SIGMA_TOLERANCE * deviation ? sigma : deviation);
  const reduced = (model: keyof PerCostModel<number>): number =>
    bitsAfterReduction(cheaperAttack(attacks, model), noise, sigma, 2 * SIDE * n + ENTRIES);
  const tail = frodoTail(set, noise);
  const estimate = failureEstimate(set, noise, tail.convolution.log2);
  return {
    failure: { ...tail, saddlepoint: { log2: estimate, basis: 'estimate' } },
    attacks,
    renyi: {
      ...renyi(noise, sigma, set.renyiOrder),
      afterReduction: {
        classical: reduced('classical'),
        quantum: reduced('quantum'),
        plausible: reduced('plausible'),
        basis: 'estimate',
      },
    },
  };
}
