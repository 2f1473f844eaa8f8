/** Ring-LWE in Z_q[X]/(X^n + 1), carrying 256 key bits with NewHope's repetition code. */
export interface RingParameters {
  readonly kind: 'ring';
  readonly n: number;
  readonly q: number;
  /** Secrets are centred binomial on -etaSecret..etaSecret, so their variance is etaSecret / 2. */
  readonly etaSecret: number;
  readonly etaError: number;
  /** Levels that each coefficient of v is rounded to: 8 keeps three bits. */
  readonly t: number;
}

/** Ring-LWE in Z_q[X]/(X^n + 1), carrying n / 2 key bits in E8 blocks taken at stride n / 8. */
export interface E8Parameters {
  readonly kind: 'e8';
  readonly n: number;
  readonly q: number;
  /** Secrets and errors are centred binomial on -eta..eta. */
  readonly eta: number;
  /** Bits kept per coefficient of u. */
  readonly du: number;
  /** Bits kept per coefficient of v. */
  readonly dv: number;
}

/** What a row of the ring engine can state beyond custom parameters. */
export interface RingSet extends RingParameters {
  /** Bits kept per coefficient of u. If it is 0 or absent, u travels whole. */
  readonly du?: number;
}

/** Likewise. Here too a `du` of 0 leaves u whole. */
export interface E8Set extends E8Parameters {
  /** The width of the errors, where `eta` is only that of the secrets. */
  readonly etaError?: number;
}

/** Plain LWE with an 8 × 8 key matrix. */
export interface FrodoParameters {
  /** `frodo` reconciles with a one-bit hint; `frodokem` encrypts, with salt left out of its size. */
  readonly kind: 'frodo' | 'frodokem';
  readonly n: number;
  /** A power of two. */
  readonly q: number;
  /** Key bits taken from each of the 64 entries. */
  readonly bitsPerEntry: number;
  /** The relative weight of 0, then of each of +1 and -1, of each of +2 and -2, and so on. */
  readonly noise: readonly number[];
  /**
   * The deviation of the Gaussian that `noise` stands in for. The default is the noise's own, which
   * the attack costs also use if this is over a tenth larger.
   */
  readonly sigma?: number | undefined;
  /** The order at which the Rényi divergence is reported. The default is 100. */
  readonly renyiOrder?: number | undefined;
}

export type CustomParameters = RingParameters | E8Parameters | FrodoParameters;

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
  /** The tail of the noise, from its whole distribution. Not for E8. */
  readonly convolution?: FailureFigure;
  readonly chernoff: FailureFigure;
  /**
   * A Chernoff bound with the kernels' own thresholds and blocks: for named repetition-code sets,
   * and for the ring and E8 parameters that `loadCustomKem` runs.
   */
  readonly decoder?: FailureFigure;
  /** E8 parameters that `loadCustomKem` runs: `decoder`, less the slack of a Chernoff bound. */
  readonly saddlepoint?: FailureFigure;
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

export interface Analysis extends LatticeFigures {
  /** The scheme's name as `schemes` spells it. Absent for custom parameters. */
  readonly name?: string;
  /** For a hybrid, the scheme that every figure but `sizes` describes. X25519 adds nothing to them. */
  readonly latticePart?: string;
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
