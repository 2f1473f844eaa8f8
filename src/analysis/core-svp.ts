// The core-SVP method of Alkim, Ducas, Pöppelmann and Schwabe (2016), section 6: an attack is
// charged for one shortest-vector search, in the smallest BKZ block that makes it work.
import type { AttackCost, Attacks, PerCostModel } from './types.js';

export interface LweInstance {
  readonly n: number;
  readonly q: number;
  readonly sigmaSecret: number;
  readonly sigmaError: number;
  readonly maxSamples: number;
  /** Frodo's authors charge b sieves' worth per search, and allow the dual 4 times the advantage. */
  readonly convention: 'newhope' | 'frodo';
}

const SMALLEST_BLOCK = 50;
const PLAUSIBLE_EXPONENT = Math.log2(4 / 3) / 2;
const NO_ATTACK: AttackCost = { bits: Infinity, blockSize: 0, samples: 0 };

function perCostModel(cost: (exponent: number) => AttackCost): PerCostModel<AttackCost> {
  return {
    classical: cost(Math.log2(3 / 2) / 2),
    quantum: cost(Math.log2(13 / 9) / 2),
    plausible: cost(PLAUSIBLE_EXPONENT),
  };
}

function logRootHermiteFactor(b: number): number {
  return (Math.log(Math.PI * b) / b + Math.log(b / (2 * Math.PI * Math.E))) / (2 * b - 2);
}

function searchBits({ convention }: LweInstance, exponent: number, b: number): number {
  return exponent * b + (convention === 'frodo' ? Math.log2(b) : 0);
}

/** Both attacks want d·ln δ + logVolume / d small. That is convex in d = n + m, so one of these m is best. */
function samplesNearOptimum(
  { n, maxSamples }: LweInstance,
  b: number,
  logVolume: number,
): number[] {
  const ideal = Math.sqrt(Math.max(0, logVolume) / logRootHermiteFactor(b)) - n;
  return [Math.floor(ideal), Math.ceil(ideal)].map((near) =>
    Math.min(maxSamples, Math.max(1, b - n, near)),
  );
}

function primal(lwe: LweInstance): PerCostModel<AttackCost> {
  const { n, maxSamples, sigmaError } = lwe;
  const logQ = Math.log(lwe.q);
  const logScale = Math.log(sigmaError / lwe.sigmaSecret);
  for (let b = SMALLEST_BLOCK; b <= n + maxSamples; b++) {
    const logDelta = logRootHermiteFactor(b);
    const logProjection = Math.log(sigmaError * Math.sqrt(b));
    const succeeds = (m: number): boolean =>
      logProjection < (2 * b - n - m - 1) * logDelta + (m * logQ + n * logScale) / (n + m);
    const best = samplesNearOptimum(lwe, b, n * (logQ - logScale)).find(succeeds);
    if (best === undefined) continue;
    let samples = best;
    while (samples > Math.max(1, b - n) && succeeds(samples - 1)) samples--;
    return perCostModel((c) => ({ bits: searchBits(lwe, c, b), blockSize: b, samples }));
  }
  return perCostModel(() => NO_ATTACK);
}

function dual(lwe: LweInstance, exponent: number): AttackCost {
  const { n, q, maxSamples, sigmaError } = lwe;
  const logVolume = n * Math.log((q * lwe.sigmaSecret) / sigmaError);
  const log2Factor = lwe.convention === 'frodo' ? 2 : 0;
  const cost = (b: number, m: number): number => {
    const length = Math.exp((n + m) * logRootHermiteFactor(b) + logVolume / (n + m));
    const log2Advantage = log2Factor - (2 * ((Math.PI * length * sigmaError) / q) ** 2) / Math.LN2;
    // One sieve yields 2^(0.2075 b) short vectors, and 1 / advantage^2 of them are needed.
    const repeats = Math.max(0, -2 * log2Advantage - PLAUSIBLE_EXPONENT * b);
    return searchBits(lwe, exponent, b) + repeats;
  };

  let best = NO_ATTACK;
  for (let b = SMALLEST_BLOCK; b <= n + maxSamples; b++) {
    if (searchBits(lwe, exponent, b) > best.bits) break;
    for (const samples of samplesNearOptimum(lwe, b, logVolume)) {
      const bits = cost(b, samples);
      if (bits < best.bits) best = { bits, blockSize: b, samples };
    }
  }
  // Where one sieve is enough, a range of m ties. The papers print the smallest.
  let { samples } = best;
  const fewest = Math.max(1, best.blockSize - n);
  while (samples > fewest && cost(best.blockSize, samples - 1) <= best.bits) samples--;
  return { ...best, samples };
}

export function coreSvp(lwe: LweInstance): Attacks {
  return { primal: primal(lwe), dual: perCostModel((c) => dual(lwe, c)), basis: 'estimate' };
}

/** For binomial noise. A ring's ciphertext gives the attacker 2n samples. */
export function binomialAttacks(
  n: number,
  q: number,
  etaSecret: number,
  etaError: number,
  maxSamples = 2 * n,
): Attacks {
  const sigmaSecret = Math.sqrt(etaSecret / 2);
  const sigmaError = Math.sqrt(etaError / 2);
  return coreSvp({ n, q, sigmaSecret, sigmaError, maxSamples, convention: 'newhope' });
}

export function cheaperAttack(attacks: Attacks, model: keyof PerCostModel<unknown>): number {
  return Math.min(attacks.primal[model].bits, attacks.dual[model].bits);
}
