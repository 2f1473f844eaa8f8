// Searches ring and E8 sets. Security rises with the noise and falls with q. Failure rises with the
// noise, and falls with q and with the bits kept. Within a shape, only the bits kept change the size.
import { binomialAttacks, cheaperAttack } from '../analysis/core-svp.js';
import { widestNarrowerEta } from '../analysis/custom.js';
import { decoderBound } from '../analysis/e8-decoder.js';
import { bitWidth, firstPassing, range } from '../analysis/numeric.js';
import { KEY_BITS, repetitionTail, ringNoise } from '../analysis/repetition.js';
import { ETAS, RING_DEGREES, ringModuli } from '../families/limits.js';
import type { E8Parameters, RingParameters } from '../families/parameters.js';
import type { Shape, Targets } from './shape.js';

type Pair = readonly [number, number];
/** Gives the set that keeps some bits of u and v, with its failure rate. */
type Rounder = (kept: Pair) => { set: RingParameters | E8Parameters; log2Failure: number };

interface Code {
  /** Widths of secret and error, each after all that are narrower in both. */
  noises(n: number): Pair[];
  /** The choices of bits to keep of u, most first, where 0 leaves it whole. */
  uBits(width: number): number[];
  rounder(n: number, q: number, noise: Pair): Rounder;
}

const isWithin = (a: Pair, b: Pair): boolean => a[0] <= b[0] && a[1] <= b[1];

const CODES: Record<'ring' | 'e8', Code> = {
  ring: {
    // Dividing a key by a swaps its secret and error, which core-SVP overlooks for a wider secret.
    noises: (n) =>
      ETAS.flatMap((secret) => ETAS.map((error): Pair => [secret, error])).filter(
        ([secret, error]) => secret <= Math.min(error, widestNarrowerEta(n)),
      ),
    uBits: () => [0],
    rounder(n, q, [etaSecret, etaError]) {
      const whole = { kind: 'ring', n, q, etaSecret, etaError, t: q } as const;
      const noise = ringNoise(whole);
      return ([, dv]) => {
        const set = { ...whole, t: 2 ** dv };
        return { set, log2Failure: repetitionTail(set, KEY_BITS, noise).convolution.log2 };
      };
    },
  },
  e8: {
    noises: () => ETAS.map((eta) => [eta, eta]),
    uBits: (width) => range(1, width - 1).reverse(),
    rounder:
      (n, q, [eta]) =>
      ([du, dv]) => {
        const set = { kind: 'e8', n, q, eta, du, dv } as const;
        return { set, log2Failure: decoderBound(set) };
      },
  },
};

/** `moduli` are of one width, largest first. */
function* searchShape(code: Code, n: number, moduli: readonly number[], targets: Targets): Shape {
  const width = bitWidth(moduli[0] as number);
  const tried: { noise: Pair; q: number }[] = [];
  let best: (ReturnType<Rounder> & { bits: number }) | undefined;

  for (const noise of code.noises(n)) {
    if (Math.min(...noise) < (targets.minNoiseWidth ?? 0)) continue;
    // Wider noise is worth its failures only if it makes a larger modulus secure.
    const larger = moduli.filter(
      (q) => !tried.some((old) => isWithin(old.noise, noise) && old.q >= q),
    );
    const isSecure = (index: number): boolean =>
      cheaperAttack(binomialAttacks(n, larger[index] as number, ...noise), 'quantum') >=
      targets.minQuantumBits;
    const q = larger[firstPassing(larger.length, isSecure)];
    yield;
    if (q === undefined) continue;
    tried.push({ noise, q });

    const round = code.rounder(n, q, noise);
    // Fewer bits of u never allow fewer bits of v, so the coarsest passing choices form a staircase.
    let dv = 1;
    for (const du of code.uBits(width)) {
      for (; dv < width && du + dv <= (best?.bits ?? Infinity); dv++) {
        yield;
        const trial = { ...round([du, dv]), bits: du + dv };
        if (trial.log2Failure > targets.maxLog2Failure) continue;
        if (!best || trial.bits < best.bits || trial.log2Failure < best.log2Failure) best = trial;
        break;
      }
    }
  }
  return best?.set;
}

/** One shape for each degree and width of modulus. */
export function ringShapes(kind: 'ring' | 'e8', targets: Targets): Shape[] {
  return RING_DEGREES[kind].flatMap((n) => {
    const moduli = ringModuli(n).toReversed();
    return [...new Set(moduli.map(bitWidth))].map((width) =>
      searchShape(
        CODES[kind],
        n,
        moduli.filter((q) => bitWidth(q) === width),
        targets,
      ),
    );
  });
}
