import type { Backend } from '../base/types.js';

/** Zeroed, 32-byte aligned memory that the kernels can address. */
export interface Region {
  /** How the host's functions refer to this region. */
  readonly handle: unknown;
  /** Fetch the view anew for each call: allocating may replace it. */
  view(): Uint8Array<ArrayBuffer>;
  /** Lets a later region have this memory. */
  release(): void;
}

/** Gives the handle of a precomputed table, good until the next call into its host. */
export type TableHandle = () => unknown;

/** The C interface of native/api/, as one of the two bindings offers it. */
export interface Host {
  readonly backend: Backend;
  allocate(length: number): Region;
  /** Takes over a region of public bytes, and keeps them for as long as the result is reachable. */
  keepTable(region: Region): TableHandle;
  contextBytes(construction: number): number;
  setup(context: unknown, construction: number): void;
  run(context: unknown, io: unknown, operation: number, table?: unknown): number;
  hash(io: unknown, algorithm: number, inputLength: number, outputLength: number): void;
}

export const ALIGNMENT = 32;

export function align(offset: number): number {
  return Math.ceil(offset / ALIGNMENT) * ALIGNMENT;
}
