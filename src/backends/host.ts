import type { Backend } from '../types.js';

/** Zeroed, 32-byte aligned memory that the kernels can address. */
export interface Region {
  /** How the host's functions refer to this region. */
  readonly handle: unknown;
  /** Fetch the view anew for each call: allocating may replace it. */
  view(): Uint8Array<ArrayBuffer>;
}

/** The C interface of native/api/kem.h, as one of the two bindings offers it. */
export interface Host {
  readonly backend: Backend;
  /** Regions are never freed; each scheme takes its own once. */
  allocate(length: number): Region;
  contextBytes(construction: number): number;
  setup(context: unknown, construction: number): void;
  run(context: unknown, io: unknown, operation: number): number;
  hash(io: unknown, algorithm: number, inputLength: number, outputLength: number): void;
}

export const ALIGNMENT = 32;

export function align(offset: number): number {
  return Math.ceil(offset / ALIGNMENT) * ALIGNMENT;
}
