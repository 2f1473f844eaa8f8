// What the kernels can run. They check no parameter themselves: outside these limits they give wrong
// bytes, overrun a table or never end. No family's own bundle holds this file.
import type { CustomParameters, E8Set, FrodoParameters, RingSet } from './parameters.js';

type Kind = CustomParameters['kind'];

export interface Limit {
  readonly kinds: readonly Kind[];
  /** The rule holds for each of these that a set has. */
  readonly fields: readonly string[];
  /** Completes "… must be", in errors and in docs/guides/workbench.md. */
  readonly rule: string;
  /** May count on the limits before it. */
  holds(value: number, set: RingSet | E8Set | FrodoParameters): boolean;
}

export const RING_DEGREES = [256, 512, 1024];
/** The widths that native/sample/binomial.h takes. */
export const ETAS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 24];
export const MAX_RING_MODULUS = 12289;
/** Up to AES_GRID_MAX_WIDTH in native/aes/grid.h. */
export const FRODO_DIMENSIONS = /* @__PURE__ */ Array.from({ length: 83 }, (_, i) => 32 + 16 * i);
export const FRODO_MODULI = [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536];
export const FRODO_BITS = [1, 2, 3, 4];
/** MAX_THRESHOLDS in native/families/frodo/scheme.h, and one for 0. */
export const MAX_NOISE_WEIGHTS = 13;

const RINGS: Kind[] = ['ring', 'e8'];
const MATRICES: Kind[] = ['frodo', 'frodokem'];

const isBetween = (value: number, least: number, most: number): boolean =>
  Number.isInteger(value) && value >= least && value <= most;

function isPrime(q: number): boolean {
  for (let factor = 2; factor * factor <= q; factor++) if (q % factor === 0) return false;
  return true;
}

/** The degree of the factors of X^n + 1 modulo q: the transform halves it while Z_q has the root. */
const factorDegree = (n: number, q: number): number => Math.max(1, (2 * n) / ((q - 1) & (1 - q)));

export const LIMITS: readonly Limit[] = [
  {
    kinds: RINGS,
    fields: ['n'],
    rule: '256, 512 or 1024',
    // Two named sets have cyclotomic rings of their own. Custom parameters always mean X^n + 1.
    holds: (n, { kind, q }) =>
      RING_DEGREES.includes(n) || (kind === 'e8' && q === 7681 && (n === 640 || n === 768)),
  },
  {
    kinds: RINGS,
    fields: ['q'],
    rule: `a prime up to ${MAX_RING_MODULUS} that is 1 modulo 32`,
    // Lanes have 16 bits, and the transform's first four layers need a 32nd root of unity.
    holds: (q) => isBetween(q, 2, MAX_RING_MODULUS) && q % 32 === 1 && isPrime(q),
  },
  {
    kinds: RINGS,
    fields: ['q'],
    rule: 'such that m·q² < 2²⁹, where Xⁿ + 1 has factors of degree m modulo q',
    // The 32-bit sums of native/ring/product.c.
    holds: (q, { n }) => factorDegree(n, q) * q * q < 2 ** 29,
  },
  {
    kinds: RINGS,
    fields: ['eta', 'etaSecret', 'etaError'],
    rule: '1 to 6, 8, 10, 12, 14, 16 or 24',
    holds: (eta) => ETAS.includes(eta),
  },
  {
    kinds: ['ring'],
    fields: ['t'],
    rule: 'a power of two from 2, below q',
    holds: (t, { q }) => isBetween(t, 2, q) && (t & (t - 1)) === 0,
  },
  {
    kinds: ['e8'],
    fields: ['du', 'dv'],
    rule: 'an integer from 1, below log₂ q',
    holds: (bits, { q }) => isBetween(bits, 1, Math.log2(q)),
  },
  {
    kinds: MATRICES,
    fields: ['n'],
    rule: 'a multiple of 16 from 32 to 1344',
    holds: (n) => FRODO_DIMENSIONS.includes(n),
  },
  {
    kinds: MATRICES,
    fields: ['q'],
    rule: 'a power of two from 512 to 65536',
    holds: (q) => FRODO_MODULI.includes(q),
  },
  {
    kinds: MATRICES,
    fields: ['bitsPerEntry'],
    rule: '1 to 4',
    holds: (bits) => FRODO_BITS.includes(bits),
  },
  {
    kinds: MATRICES,
    fields: ['noise'],
    rule: `at most ${MAX_NOISE_WEIGHTS} weights, giving 0 a chance of at least 2⁻¹⁶`,
    holds: (noise: unknown) =>
      Array.isArray(noise) &&
      noise.length <= MAX_NOISE_WEIGHTS &&
      noise.every((weight) => typeof weight === 'number') &&
      (noiseThresholds(noise)[0] ?? 0) >= 0,
  },
];

/** The sampler's thresholds that come nearest to some weights. `thresholdWeights` is its inverse. */
export function noiseThresholds(weights: readonly number[]): number[] {
  const largest = Math.max(...weights);
  let total = 0;
  const cumulative = weights.map((weight, x) => (total += (weight / largest) * (x ? 2 : 1)));
  return cumulative
    .map((part) => Math.round((2 ** 15 * part) / total) - 1)
    .filter((threshold) => threshold < 2 ** 15 - 1);
}

/** The first limit that parameters break, with the field at fault. */
export function brokenLimit(
  set: RingSet | E8Set | FrodoParameters,
): { field: string; value: unknown; rule: string } | undefined {
  for (const { kinds, fields, rule, holds } of LIMITS) {
    for (const field of kinds.includes(set.kind) ? fields : []) {
      const value = Reflect.get(set, field);
      const isAbsent = value === undefined && fields.length > 1;
      if (!isAbsent && !holds(value, set)) return { field, value, rule };
    }
  }
  return undefined;
}
