// How often AKCN-E8 fails with the kernels' rings and blocks: a bound, and an estimate of the true rate.
// Both take small values as Gaussians, which dominate them. The estimate then corrects for that.
import type { E8Set } from '../families/parameters.js';
import { type DirectionClass, directionClasses, LANES } from './e8-directions.js';
import { distinctShare, log2AnyFailure, logKurtosisShare, logSaddlepointTail } from './estimate.js';
import { binomialLaw, deviationOf, excessKurtosis, roundingLaw, sumLaw, tilted } from './law.js';
import { logSumExp, memoized, range, valleyBottom, valleyMinimum } from './numeric.js';
import { logDeterminant } from './tridiagonal.js';

const TILT_STEPS = 2 ** 11;
/** The directions at 60° from a given one: 48 that share two coordinates, and 4 with one sign changed. */
const NEIGHBOURS = 52;

/** A function of the tilt θ, which is given in steps. */
type OfTilt = (step: number) => number;

/** The set's noise along a direction, as the parts of its cumulant function. */
function noiseModel({ n, q, eta, etaError = eta, du, dv }: E8Set) {
  const [secret, error] = [binomialLaw(eta), binomialLaw(etaError)];
  const factors = [error, du ? sumLaw(error, roundingLaw(q, 2 ** du)) : error];
  const scales = factors.map((factor) => deviationOf(secret) * deviationOf(factor));
  // A non-zero symmetric integer matrix has an eigenvalue of size 1 or more, which bounds θ.
  const unit = 1 / TILT_STEPS / Math.max(...scales);
  const rounding = roundingLaw(q, 2 ** dv);
  const addend = (sign: number): OfTilt =>
    memoized((step) => {
      const theta = step * unit;
      return (theta * theta * etaError) / 4 + tilted(rounding, sign * theta).cumulant;
    });
  const [plus, minus] = [addend(1), addend(-1)];
  const productOf = ({ forms }: DirectionClass, scale: number) => {
    const [direct, carried] = forms.map((form) =>
      memoized((step: number) => -logDeterminant(form, step * unit * scale) / 2),
    ) as [OfTilt, OfTilt];
    return (lane: number, step: number): number =>
      (lane + 1) * direct(step) + (lane < LANES - 1 ? (LANES - 1 - lane) * carried(step) : 0);
  };
  return {
    unit,
    kurtoses: factors.map((factor) => excessKurtosis(secret) + excessKurtosis(factor)),
    /** What one coordinate adds besides the products, under its worse sign and under a random one. */
    worstAddend: (step: number) => Math.max(plus(step), minus(step)),
    meanAddend: (step: number) => logSumExp([plus(step), minus(step)]) - Math.LN2,
    /** For each class and lane, the two products, and ln of the number of directions like it. */
    directions: directionClasses(n).flatMap((each) => {
      const products = scales.map((scale) => productOf(each, scale));
      return range(0, LANES - 1).map((lane) => ({
        logCount: Math.log(each.count),
        products: products.map((product) => (step: number) => product(lane, step)) as [
          OfTilt,
          OfTilt,
        ],
      }));
    }),
  };
}

/** log2 of the sum of Chernoff's bounds along every direction of every block. */
export function decoderBound(set: E8Set): number {
  const { unit, worstAddend, directions } = noiseModel(set);
  // A wrong codeword needs q - 1, and the encoding's offsets may supply 2 of it.
  const rest = memoized((step: number) => 4 * worstAddend(step) - step * unit * (set.q - 3));
  const terms = directions.map(
    ({ logCount, products: [first, second] }) =>
      logCount + valleyMinimum((step) => first(step) + second(step) + rest(step), TILT_STEPS),
  );
  return logSumExp(terms) / Math.LN2;
}

const curvatureAt = (f: OfTilt, step: number): number => f(step - 1) - 2 * f(step) + f(step + 1);

/** ln of the tail whose Chernoff exponent K(θ) - θB is given, and the step at which that is least. */
function saddlepoint(exponent: OfTilt): { logTail: number; step: number } {
  const step = valleyBottom(exponent, TILT_STEPS);
  const spread = step * step * curvatureAt(exponent, step);
  return { logTail: logSaddlepointTail(exponent(step), spread), step };
}

/** log2 of the share of exchanges that fail. */
export function failureEstimate(set: E8Set): number {
  const { n, q } = set;
  const { unit, kurtoses, meanAddend, directions } = noiseModel(set);
  // With ties and the encoding's offsets at their means, the threshold is q.
  const rest = memoized((step: number) => 4 * meanAddend(step) - step * unit * q);
  const terms = directions.map(({ logCount, products: [first, second] }) => {
    const { logTail, step } = saddlepoint((at) => first(at) + second(at) + rest(at));
    return { logMean: logCount + logTail, step, cumulants: [first(step), second(step)] };
  });
  const { step, cumulants } = terms.reduce((a, b) => (b.logMean > a.logMean ? b : a));
  const products = cumulants.map((cumulant, i) => ({ cumulant, kurtosis: kurtoses[i] as number }));

  // Noise that passes one direction's threshold often passes a neighbour's too, in the same block.
  // The two shared coordinates bring half of the threshold and of the overshoot, 1 / θ.
  const productsShare = cumulants.reduce((a, b) => a + b) / 4;
  const coordinate: OfTilt = (at) => productsShare * (at / step) ** 2 + meanAddend(at);
  const sharedVariance = curvatureAt(coordinate, step);
  const shortfall = (unit * q - 1 / step) / 2;
  const neighbour = saddlepoint(
    (at) => 2 * coordinate(at) + (sharedVariance * at * at) / 2 - at * shortfall,
  );
  const logBlocks =
    logSumExp(terms.map(({ logMean }) => logMean)) +
    logKurtosisShare(products, n) +
    Math.log(distinctShare(NEIGHBOURS * Math.exp(neighbour.logTail)));
  return log2AnyFailure(logBlocks, products, n);
}
