import { forEachValue, type Law } from './law.js';
import { logErfc, logSumExp } from './numeric.js';
import type { Renyi } from './types.js';

/** Frodo's authors try the orders 1.1^j up to this j. */
const ORDERS_TRIED = 66;

/** ln of the chance that a Gaussian rounds to x. */
export function logRoundedGaussian(x: number, sigma: number): number {
  const logBeyond = (edge: number): number => logErfc(edge / (sigma * Math.SQRT2));
  const outer = logBeyond(Math.abs(x) + 0.5);
  if (x === 0) return Math.log(-Math.expm1(outer));
  const inner = logBeyond(Math.abs(x) - 0.5);
  return inner + Math.log(-Math.expm1(outer - inner) / 2);
}

function logDivergence(law: Law, sigma: number, order: number): number {
  const terms: number[] = [];
  forEachValue(law, (x, chance) => {
    terms.push(order * Math.log(chance) - (order - 1) * logRoundedGaussian(x, sigma));
  });
  return logSumExp(terms) / (order - 1);
}

export function renyi(law: Law, sigma: number, order: number): Renyi {
  return { sigma, order, divergence: Math.exp(logDivergence(law, sigma, order)), basis: 'exact' };
}

/** What is left of `bits` against Gaussian noise when `draws` samples come from `law` instead. */
export function bitsAfterReduction(bits: number, law: Law, sigma: number, draws: number): number {
  let best = 0;
  for (let j = 1; j <= ORDERS_TRIED; j++) {
    const order = 1.1 ** j;
    const loss = (draws * logDivergence(law, sigma, order)) / Math.LN2;
    best = Math.max(best, ((bits - loss) * (order - 1)) / order);
  }
  return best;
}
