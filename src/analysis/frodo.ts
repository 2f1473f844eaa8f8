import type { FrodoParameters, FrodoSet } from '../families/parameters.js';
import { cheaperAttack, coreSvp } from './core-svp.js';
import { deviationOf, type Law, productLaw, symmetricLaw } from './law.js';
import { bitsAfterReduction, renyi } from './renyi.js';
import { type Sum, type Tail, upperTail } from './tail.js';
import type { Attacks, LatticeFigures, PerCostModel } from './types.js';

const SIDE = 8;
const ENTRIES = SIDE * SIDE;
/** A `sigma` up to this many times the noise's deviation passes for a rounding of it. */
const SIGMA_TOLERANCE = 1.1;

export function frodoTail({ kind, n, q, bitsPerEntry }: FrodoParameters, noise: Law): Tail {
  const sum: Sum = [
    [2 * n, productLaw(noise, noise)],
    [1, noise],
  ];
  const step = q / 2 ** bitsPerEntry;
  if (kind === 'frodokem') return upperTail(sum, step / 2, 2 * ENTRIES);
  // A hint always absorbs a quarter step and never three. In between, the entry's position decides.
  const safe = step / 4;
  return upperTail(sum, safe + 1, 2 * ENTRIES, (x) => Math.min(1, (x - safe) / (2 * safe)));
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
  return {
    failure: frodoTail(set, noise),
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
