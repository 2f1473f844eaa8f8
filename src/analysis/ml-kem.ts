import { binomialAttacks } from './core-svp.js';
import { binomialLaw, negated, productLaw, roundingLaw, sumLaw } from './law.js';
import { eitherTail, type Sum, upperTail } from './tail.js';
import type { LatticeFigures } from './types.js';

// FIPS 203 fixes these for every parameter set.
const DEGREE = 256;
const Q = 3329;
const ETA2 = 2;

export function mlKemFigures(rank: number, eta1: number, du: number, dv: number): LatticeFigures {
  const n = DEGREE * rank;
  const secret = binomialLaw(eta1);
  const roundedError = (bits: number) => sumLaw(binomialLaw(ETA2), roundingLaw(Q, 2 ** bits));
  const noise: Sum = [
    [n, productLaw(secret, secret)],
    [n, productLaw(secret, roundedError(du))],
    [1, roundedError(dv)],
  ];
  // Rounding errors are not symmetric, so the two tails differ.
  const mirrored: Sum = noise.map(([copies, law]) => [copies, negated(law)]);
  const threshold = Math.floor(Q / 4);
  return {
    failure: eitherTail(
      upperTail(noise, threshold, DEGREE),
      upperTail(mirrored, threshold, DEGREE),
    ),
    attacks: binomialAttacks(n, Q, eta1, eta1, n + DEGREE),
  };
}
