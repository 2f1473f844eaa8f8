import { binomialAttacks } from './core-svp.js';
import { binomialLaw, negated, productLaw, roundingLaw, sumLaw } from './law.js';
import { eitherTail, type Sum, upperTail } from './tail.js';
import type { LatticeFigures, ModuleParameters } from './types.js';

export function mlKemFigures({ n, q, rank, eta1, eta2, du, dv }: ModuleParameters): LatticeFigures {
  const dimension = n * rank;
  const secret = binomialLaw(eta1);
  const roundedError = (bits: number) => sumLaw(binomialLaw(eta2), roundingLaw(q, 2 ** bits));
  const noise: Sum = [
    [dimension, productLaw(secret, secret)],
    [dimension, productLaw(secret, roundedError(du))],
    [1, roundedError(dv)],
  ];
  // Rounding errors are not symmetric, so the two tails differ.
  const mirrored: Sum = noise.map(([copies, law]) => [copies, negated(law)]);
  const threshold = Math.floor(q / 4);
  return {
    failure: eitherTail(upperTail(noise, threshold, n), upperTail(mirrored, threshold, n)),
    attacks: binomialAttacks(dimension, q, eta1, eta1, dimension + n),
  };
}
