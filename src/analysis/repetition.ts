// Ring-LWE encryption with the repetition code, after "Tight bound on NewHope failure probability".

import type { RingSet } from '../families/parameters.js';
import { blockProductLaw, multiplierClasses } from './block-product.js';
import { binomialAttacks } from './core-svp.js';
import { log2AnyFailure, logSaddlepointTail } from './estimate.js';
import { binomialLaw, negated, roundingLaw, type TiltedLaw, withRandomSign } from './law.js';
import { log2Sum, logSumExp } from './numeric.js';
import { type ChernoffBound, chernoffBound, type Sum, type Tail, upperTail } from './tail.js';
import type { LatticeFigures } from './types.js';

export const KEY_BITS = 256;

/** The key's bits passing a threshold under `count` choices of position and signs. */
type WrongBits = ChernoffBound & { readonly count: number };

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
 * The kernels' decoder measures distance from ⌊q / 2⌋, but a one arrives at ⌈q / 2⌉. That costs up to
 * r of the margin, which shows when q is small. This gives the ways in which each bit value goes wrong.
 */
function wrongBits({ n, q, t }: RingSet, noise: Sum): Record<'ones' | 'zeros', WrongBits[]> {
  const r = n / KEY_BITS;
  const limit = Math.floor((r * q) / 4);
  const offset = q % 2;
  const rounding = roundingLaw(q, t);
  const ones: WrongBits[] = [];
  const zeros: WrongBits[] = [];
  for (let minus = 0, ways = 1; minus <= r; ways = (ways * (r - minus)) / (minus + 1), minus++) {
    const plus = r - minus;
    const sum: Sum = [...noise, [plus, negated(rounding)], [minus, rounding]];
    const beyond = (threshold: number) => ({
      count: KEY_BITS * ways,
      ...chernoffBound(sum, threshold),
    });
    ones.push(beyond(limit - offset * (plus - minus)));
    zeros.push(beyond(r * Math.floor(q / 2) - limit + 1 + offset * minus));
  }
  return { ones, zeros };
}

const log2Bound = (events: readonly WrongBits[]): number =>
  log2Sum(events.map(({ count, log2 }) => Math.log2(count) + log2));

/** log2 of the share of exchanges that fail, if half of the key's bits have each value. */
function failureEstimate(
  { n, etaSecret, etaError }: RingSet,
  events: readonly WrongBits[],
): number {
  // On the integers, 1 - exp(-θ) takes the place of θ in the saddlepoint formula.
  const logMeans = events.map(
    ({ count, log2, theta, variance }) =>
      Math.log(count / 2) + logSaddlepointTail(log2 * Math.LN2, Math.expm1(-theta) ** 2 * variance),
  );
  const [, block] = (events[0] as WrongBits).centred[0] as readonly [number, TiltedLaw];
  // A binomial law of width η has an excess kurtosis of -1 / η.
  const product = { cumulant: KEY_BITS * block.cumulant, kurtosis: -1 / etaSecret - 1 / etaError };
  return log2AnyFailure(logSumExp(logMeans), [product, product], n);
}

export function repetitionFigures(ring: RingSet): LatticeFigures {
  const noise = ringNoise(ring);
  const { ones, zeros } = wrongBits(ring, noise);
  return {
    failure: {
      ...repetitionTail(ring, KEY_BITS, noise),
      decoder: { log2: Math.max(log2Bound(ones), log2Bound(zeros)), basis: 'bound' },
      saddlepoint: { log2: failureEstimate(ring, [...ones, ...zeros]), basis: 'estimate' },
    },
    attacks: binomialAttacks(ring.n, ring.q, ring.etaSecret, ring.etaError),
  };
}
