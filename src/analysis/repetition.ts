// Ring-LWE encryption with the repetition code, after "Tight bound on NewHope failure probability".

import type { RingSet } from '../families/parameters.js';
import { blockProductLaw, multiplierClasses } from './block-product.js';
import { binomialAttacks } from './core-svp.js';
import { binomialLaw, negated, roundingLaw, withRandomSign } from './law.js';
import { log2Sum } from './numeric.js';
import { log2Chernoff, type Sum, type Tail, upperTail } from './tail.js';
import type { FailureFigure, LatticeFigures } from './types.js';

export const KEY_BITS = 256;

/** What e·s' - e'·s + e'' adds to the signed sum of one key bit's coefficients. Rounding u widens e'. */
export function ringNoise({ n, q, etaSecret, etaError, du }: RingSet, keyBits = KEY_BITS): Sum {
  const r = n / keyBits;
  const classes = multiplierClasses(r, Math.min(etaSecret, etaError));
  const product = blockProductLaw(classes, Math.max(etaSecret, etaError));
  const error = [r, binomialLaw(etaError)] as const;
  if (!du) return [[2 * keyBits, product], error];
  const rounding = withRandomSign(roundingLaw(q, 2 ** du));
  const rounded = blockProductLaw(multiplierClasses(r, etaSecret), etaError, rounding);
  return [[keyBits, product], [keyBits, rounded], error];
}

/** A bit is lost when its r coefficients, under one of 2^r choices of sign, add up to r·q/4. */
export function repetitionTail(
  ring: RingSet,
  keyBits = KEY_BITS,
  noise = ringNoise(ring, keyBits),
): Tail {
  const r = ring.n / keyBits;
  const rounding = withRandomSign(roundingLaw(ring.q, ring.t));
  const threshold = Math.ceil((r * Math.floor(ring.q / 2)) / 2);
  return upperTail([...noise, [r, rounding]], threshold, keyBits * 2 ** r);
}

/**
 * The shipped decoder measures distance from (q - 1) / 2, but a one arrives at (q + 1) / 2. That
 * costs up to r of the margin, which shows when q is small. The bound is for the worse bit value.
 */
function decoderBound({ n, q, t }: RingSet, noise: Sum): FailureFigure {
  const r = n / KEY_BITS;
  const limit = Math.floor((r * q) / 4);
  const rounding = roundingLaw(q, t);
  const asOne: number[] = [];
  const asZero: number[] = [];
  for (let minus = 0, ways = 1; minus <= r; ways = (ways * (r - minus)) / (minus + 1), minus++) {
    const plus = r - minus;
    const sum: Sum = [...noise, [plus, negated(rounding)], [minus, rounding]];
    const log2Events = Math.log2(KEY_BITS * ways);
    asOne.push(log2Events + log2Chernoff(sum, limit - plus + minus));
    asZero.push(log2Events + log2Chernoff(sum, (r * (q - 1)) / 2 - limit + 1 + minus));
  }
  return { log2: Math.max(log2Sum(asOne), log2Sum(asZero)), basis: 'bound' };
}

export function repetitionFigures(ring: RingSet, shipped: boolean): LatticeFigures {
  const noise = ringNoise(ring);
  return {
    failure: {
      ...repetitionTail(ring, KEY_BITS, noise),
      ...(shipped && { decoder: decoderBound(ring, noise) }),
    },
    attacks: binomialAttacks(ring.n, ring.q, ring.etaSecret, ring.etaError),
  };
}
