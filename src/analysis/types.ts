import type { CustomParameters } from '../families/parameters.js';

/**
 * `exact`: computed from the true distributions, with no approximation beyond the model that
 * `docs/reference/analysis.md` states. `bound`: in that model the true value is no higher. `estimate`: a
 * heuristic, which may err either way.
 */
export type Basis = 'exact' | 'bound' | 'estimate';

export interface FailureFigure {
  /** log2 of the chance, summed over the key's positions. `-Infinity` if it cannot happen. */
  readonly log2: number;
  readonly basis: Basis;
}

/** The chance that two honest parties get different secrets, by each method that applies. */
export interface FailureFigures {
  /** The tail of the noise, from its whole distribution. E8 has none. */
  readonly convolution?: FailureFigure;
  readonly chernoff: FailureFigure;
  /** Ring and E8 sets: a Chernoff bound with the kernels' own thresholds and blocks. */
  readonly decoder?: FailureFigure;
  /** The share of exchanges that `countFailures` is expected to see fail. It never exceeds 1. */
  readonly saddlepoint?: FailureFigure;
  /** E8 modulo X^n + 1: a Chernoff bound with the blocks placed as its paper places them. */
  readonly paperBlocks?: FailureFigure;
  /** NewHope-USENIX and JarJar: their paper's method, at its best cut. */
  readonly twoStage?: FailureFigure;
  /** E8: its paper's method, which takes a block's noise as eight independent Gaussians. */
  readonly gaussian?: FailureFigure;
}

/** One value for each exponent that the cost of sieving is given. */
export interface PerCostModel<Value> {
  readonly classical: Value;
  readonly quantum: Value;
  /** The size of the sieve's list, taken as a floor on any future algorithm's time. */
  readonly plausible: Value;
}

export interface AttackCost {
  /** log2 of the cost. If no block size succeeds this is `Infinity`, and the other two are 0. */
  readonly bits: number;
  readonly blockSize: number;
  readonly samples: number;
}

export interface Attacks {
  readonly primal: PerCostModel<AttackCost>;
  readonly dual: PerCostModel<AttackCost>;
  readonly basis: 'estimate';
}

/** How far the noise is from the rounded Gaussian that the security reductions assume. */
export interface Renyi {
  readonly sigma: number;
  readonly order: number;
  /** 1 for identical distributions. */
  readonly divergence: number;
  readonly basis: 'exact';
  /** Frodo and FrodoKEM: the bits of security left once the divergence is paid for. */
  readonly afterReduction?: PerCostModel<number> & { readonly basis: 'estimate' };
}

/** In bytes. */
export interface Sizes {
  readonly publicKey: number;
  readonly ciphertext: number;
  readonly sharedSecret: number;
}

/** What depends on the lattice parameters alone, and so is shared by a set's forms and hybrids. */
export interface LatticeFigures {
  readonly failure: FailureFigures;
  readonly attacks: Attacks;
  readonly renyi?: Renyi;
}

/** ML-KEM: Module-LWE over `rank` polynomials of degree n, with the letters of FIPS 203. */
export interface ModuleParameters {
  readonly kind: 'module';
  readonly n: number;
  readonly q: number;
  readonly rank: number;
  readonly eta1: number;
  readonly eta2: number;
  readonly du: number;
  readonly dv: number;
}

/** NewHope-USENIX and JarJar: Ring-LWE with a reconciliation hint in place of encryption. */
export interface ReconciliationParameters {
  readonly kind: 'reconciliation';
  readonly n: number;
  readonly q: number;
  readonly eta: number;
}

export interface Analysis extends LatticeFigures {
  /** The scheme's name as `schemes` spells it. Absent for custom parameters. */
  readonly name?: string;
  /** For a hybrid, the scheme that every figure but `sizes` describes. X25519 adds nothing to them. */
  readonly latticePart?: string;
  /** The numbers that the figures describe. Custom kinds can be changed and analysed or run again. */
  readonly parameters: CustomParameters | ModuleParameters | ReconciliationParameters;
  /** `failure.convolution` where there is one, or else `failure.chernoff`. */
  readonly log2Failure: number;
  /** The core-SVP cost of the cheaper attack. */
  readonly classicalBits: number;
  readonly quantumBits: number;
  readonly sizes: Sizes;
  /** What kind of figure each of the four fields above is. */
  readonly basis: Readonly<
    Record<'log2Failure' | 'classicalBits' | 'quantumBits' | 'sizes', Basis>
  >;
}

/** What is analysed, as opposed to what the analysis finds. */
export type Subject = Pick<Analysis, 'name' | 'latticePart' | 'parameters' | 'sizes'>;
