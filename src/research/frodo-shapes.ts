// Searches Frodo and FrodoKEM sets, whose size grows with n alone once q is fixed. A larger n is secure
// with narrower noise, and so fails less often, until the noise can narrow no further.
import { cheaperAttack } from '../analysis/core-svp.js';
import { frodoAttacks, frodoTail } from '../analysis/frodo.js';
import { symmetricLaw } from '../analysis/law.js';
import { firstPassing, memoized, range } from '../analysis/numeric.js';
import { logRoundedGaussian } from '../analysis/renyi.js';
import { thresholdWeights } from '../families/frodo.js';
import {
  FRODO_BITS,
  FRODO_DIMENSIONS,
  FRODO_MODULI,
  MAX_NOISE_WEIGHTS,
  noiseThresholds,
} from '../families/limits.js';
import type { FrodoParameters } from '../families/parameters.js';
import type { Shape, Targets } from './shape.js';

/** In hundredths. Narrower noise is mostly zeros, and wider noise loses its tails to the sampler. */
const SIGMAS = [50, 400] as const;
const ENTRIES = 64;

/** The security reductions want a rounded Gaussian. This is the nearest that the sampler draws. */
function gaussianNoise(sigma: number): number[] {
  const chances = range(0, MAX_NOISE_WEIGHTS - 1).map((x) =>
    Math.exp(logRoundedGaussian(x, sigma)),
  );
  return thresholdWeights(noiseThresholds(chances));
}

/** One shape for each modulus and length of secret. */
export function frodoShapes(kind: FrodoParameters['kind'], targets: Targets): Shape[] {
  const sigmas = range(...SIGMAS)
    .map((hundredths) => hundredths / 100)
    .filter((sigma) => sigma >= (targets.minNoiseWidth ?? 0));
  // A secret much shorter than the goal could be guessed, which `quantumBits` does not count.
  const leastBits = Math.min(Math.round(targets.minQuantumBits / ENTRIES), Math.max(...FRODO_BITS));

  return FRODO_MODULI.flatMap((q) => {
    const narrowestSecure = memoized((n: number) =>
      firstPassing(sigmas.length, (index) => {
        const attacks = frodoAttacks(n, q, sigmas[index] as number);
        return cheaperAttack(attacks, 'quantum') >= targets.minQuantumBits;
      }),
    );

    function* searchShape(bitsPerEntry: number): Shape {
      const setAt = memoized((index: number): FrodoParameters | undefined => {
        const n = FRODO_DIMENSIONS[index] as number;
        const sigma = sigmas[narrowestSecure(n)];
        if (sigma === undefined) return undefined;
        const set = { kind, n, q, bitsPerEntry, noise: gaussianNoise(sigma), sigma };
        const { log2 } = frodoTail(set, symmetricLaw(set.noise)).convolution;
        return log2 <= targets.maxLog2Failure ? set : undefined;
      });
      const last = firstPassing(
        FRODO_DIMENSIONS.length - 1,
        (index) => narrowestSecure(FRODO_DIMENSIONS[index] as number) === 0,
      );
      yield;
      return setAt(firstPassing(last, (index) => setAt(index) !== undefined));
    }
    return FRODO_BITS.filter((bits) => bits >= leastBits).map(searchShape);
  });
}
