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

export const RING_DEGREES = { ring: [256, 512, 1024], e8: [256, 512, 640, 768, 1024] };
/**
 * The rings of degree 640 and 768 must split into factors of degree 5 and 3, which takes a prime that
 * is 1 modulo 320 or 768. The prime 12161 is left out, as it overflows `mix_parts` in native/ring/ntt.c.
 */
const CYCLOTOMIC_MODULI: Readonly<Record<number, readonly number[]>> = {
  640: [641, 1601, 4481, 7681, 9601],
  768: [769, 7681, 10753, 12289],
};
/** The widths that native/sample/binomial.h takes. */
export const ETAS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 24];
const MAX_RING_MODULUS = 12289;
/** Up to AES_GRID_MAX_WIDTH in native/aes/grid.h. */
export const FRODO_DIMENSIONS = /* @__PURE__ */ Array.from({ length: 83 }, (_, i) => 32 + 16 * i);
export const FRODO_MODULI = [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536];
export const FRODO_BITS = [1, 2, 3, 4];
/** MAX_THRESHOLDS in native/families/frodo/scheme.h, and one for 0. */
export const MAX_NOISE_WEIGHTS = 13;

const RINGS = ['ring', 'e8'] as const;
const MATRICES = ['frodo', 'frodokem'] as const;

const isBetween = (value: number, least: number, most: number): boolean =>
  Number.isInteger(value) && value >= least && value <= most;

function isPrime(q: number): boolean {
  for (let factor = 2; factor * factor <= q; factor++) if (q % factor === 0) return false;
  return true;
}

/** Lanes have 16 bits, and the transform's first four layers need a 32nd root of unity. */
const suitsTransform = (q: number): boolean =>
  isBetween(q, 2, MAX_RING_MODULUS) && q % 32 === 1 && isPrime(q);

/** The moduli that run with a degree, in rising order. */
export function ringModuli(n: number): readonly number[] {
  const candidates = Array.from({ length: MAX_RING_MODULUS >> 5 }, (_, i) => 32 * i + 33);
  return CYCLOTOMIC_MODULI[n] ?? candidates.filter(suitsTransform);
}

const listed = (values: readonly number[]): string =>
  `${values.slice(0, -1).join(', ')} or ${values.at(-1)}`;

export const LIMITS: readonly Limit[] = [
  ...RINGS.map(
    (kind): Limit => ({
      kinds: [kind],
      fields: ['n'],
      rule: listed(RING_DEGREES[kind]),
      holds: (n) => RING_DEGREES[kind].includes(n),
    }),
  ),
  ...Object.entries(CYCLOTOMIC_MODULI).map(
    ([degree, moduli]): Limit => ({
      kinds: ['e8'],
      fields: ['q'],
      rule: `${listed(moduli)} when n is ${degree}`,
      holds: (q, { n }) => n !== Number(degree) || moduli.includes(q),
    }),
  ),
  {
    kinds: RINGS,
    fields: ['q'],
    rule: `a prime up to ${MAX_RING_MODULUS} that is 1 modulo 32`,
    holds: suitsTransform,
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
