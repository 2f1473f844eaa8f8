import type { CustomParameters } from '../families/parameters.js';

export interface Targets {
  /** The least `quantumBits` to accept. */
  readonly minQuantumBits: number;
  /** The greatest `log2Failure` to accept. */
  readonly maxLog2Failure: number;
  /** The narrowest noise to accept: every eta of a ring or E8 set, or the `sigma` of a Frodo set. */
  readonly minNoiseWidth?: number | undefined;
}

/** A search of related sets for the smallest that meets the targets. It yields where it may pause. */
export type Shape = Generator<void, CustomParameters | undefined>;
