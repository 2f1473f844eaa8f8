// NewHope-USENIX and JarJar, which agree on a key through a hint of two bits per coefficient.
import { blockProductLaw, multiplierClasses, squaredNormLaw } from './block-product.js';
import { binomialAttacks } from './core-svp.js';
import { binomialLaw, type Law, tilted } from './law.js';
import { log2Sum, valleyMinimum } from './numeric.js';
import { renyi } from './renyi.js';
import { KEY_BITS } from './repetition.js';
import { chernoffBound, upperTail } from './tail.js';
import type { FailureFigures, LatticeFigures, ReconciliationParameters } from './types.js';

/** The order in Theorem 4.1 of the NewHope paper. */
const RENYI_ORDER = 9;
const PRODUCTS = 2 * KEY_BITS;
const TILT_STEP = 2 ** -16;
const TILT_STEPS = 2 ** 12;

/** The paper's appendix D: either the secrets' squared norm passes `norm`, or the noise passes τ deviations. */
export function twoStageBound(
  r: number,
  norms: Law,
  { norm, tau, theta }: { norm: number; tau: number; theta: number },
): number {
  const longSecret = chernoffBound([[PRODUCTS, norms]], norm, theta).log2;
  const largeNoise = Math.log2(KEY_BITS) - (tau * tau) / 2 / Math.LN2;
  return r + log2Sum([longSecret, largeNoise]);
}

/** `tolerance` is the total error in a key bit's coefficients that the worst hint leaves room for. */
export function reconciliationFailure(n: number, eta: number, tolerance: number): FailureFigures {
  const r = n / KEY_BITS;
  const classes = multiplierClasses(r, eta);
  const { convolution, chernoff } = upperTail(
    [
      [PRODUCTS, blockProductLaw(classes, eta)],
      [r, binomialLaw(eta)],
    ],
    Math.ceil(tolerance),
    KEY_BITS * 2 ** r,
  );
  const norms = squaredNormLaw(classes);
  // Each θ is the best one for a single norm, so searching θ searches the norms.
  const twoStage = valleyMinimum((step) => {
    const theta = step * TILT_STEP;
    const norm = PRODUCTS * tilted(norms, theta).mean;
    const tau = (tolerance - r * eta) / Math.sqrt((norm * eta) / 2);
    return twoStageBound(r, norms, { norm, tau, theta });
  }, TILT_STEPS);
  return {
    // The tail is exact, but most hints are better than the worst.
    convolution: { ...convolution, basis: 'bound' },
    chernoff,
    twoStage: { log2: twoStage, basis: 'bound' },
  };
}

export function reconciliationFigures({ n, q, eta }: ReconciliationParameters): LatticeFigures {
  // The cell reaches r·q/4; the hint takes a quarter of that, and dithering r/2.
  const r = n / KEY_BITS;
  return {
    failure: reconciliationFailure(n, eta, (3 * r * q) / 16 - r / 2),
    attacks: binomialAttacks(n, q, eta, eta),
    renyi: renyi(binomialLaw(eta), Math.sqrt(eta / 2), RENYI_ORDER),
  };
}
