// The numbers that define a lattice scheme, as the rows, the analysis and the workbench share them.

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

/** Ring-LWE carrying n / 2 key bits in E8 blocks. Degrees 640 and 768 have rings other than X^n + 1. */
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
  /** `frodo` reconciles with a one-bit hint; `frodokem` encrypts, and sends a salt. */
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

/** With the defaults filled in. */
export interface FrodoSet extends FrodoParameters {
  readonly sigma: number;
  readonly renyiOrder: number;
}

export type CustomParameters = RingParameters | E8Parameters | FrodoParameters;
