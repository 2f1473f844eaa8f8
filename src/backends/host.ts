import { outOfMemory } from '../base/errors.js';
import type { Backend, OwnedBytes } from '../base/types.js';

/** Bytes that a kernel can address: scratch space, a part of it, or something that was kept. */
export interface Addressable {
  readonly byteOffset: number;
}

/**
 * The C interface of native/api/, as one of the two bindings offers it, and the one owner of the
 * memory that those kernels work in.
 */
export interface Host {
  readonly backend: Backend;
  /**
   * Copies public bytes that kernels only read, such as a scheme's context or a key's table. They
   * last for as long as the result is reachable.
   */
  keep(bytes: Uint8Array): Addressable;
  /**
   * Gives `use` at least `length` zeroed bytes, aligned to 32, and wipes the first `length` of them
   * afterwards. The kernels may read what `kept` lists meanwhile. All memory is found before `use`
   * starts, so its view cannot go stale. In return, `use` must not call `withScratch` again, nor
   * run any code of the caller's.
   */
  withScratch<Result>(
    length: number,
    use: (scratch: OwnedBytes) => Result,
    kept?: readonly (Addressable | undefined)[],
  ): Result;
  contextBytes(construction: number): number;
  setup(context: Addressable, construction: number): void;
  run(context: Addressable, io: Addressable, operation: number, table?: Addressable): number;
  hash(io: Addressable, algorithm: number, inputLength: number, outputLength: number): void;
  /** Only the addon runs several calls at once. */
  readonly batches?: Batches;
}

/** The memory of a batch: a context, scratch space that holds its jobs, and their tables. */
export type Regions = readonly [Addressable, Addressable, ...(Addressable | undefined)[]];

export interface Batches {
  /** So many calls of a context's scheme take about a quarter of a millisecond. */
  batchSize(context: Addressable): number;
  runBatch(regions: Regions, operation: number, count: number): void;
  /** Runs a batch on the thread pool, within `withThread`. Resolves to false if it was cancelled. */
  startBatch(regions: Regions, operation: number, count: number): Promise<boolean>;
  /** How many threads of the pool we may use, and how many of those we are not using. */
  threads(): { readonly total: number; readonly idle: number };
  /** As `withScratch`, with the scratch space of an idle thread, until `use` has finished. */
  withThread(length: number, use: (scratch: OwnedBytes) => Promise<void>): Promise<void>;
}

export const ALIGNMENT = 32;

export function align(offset: number): number {
  return Math.ceil(offset / ALIGNMENT) * ALIGNMENT;
}

/** Runs a step that may need more memory than there is. */
export function allocating<Result>(step: () => Result): Result {
  try {
    return step();
  } catch (cause) {
    throw outOfMemory(cause);
  }
}

/** Makes `withScratch` of a function that finds the memory. */
export function scoped(
  find: (length: number, kept: readonly (Addressable | undefined)[]) => OwnedBytes,
): Host['withScratch'] {
  // A script that is terminated runs no `finally`, so then the next call does the wiping.
  let unwiped: Uint8Array | undefined;
  return (length, use, kept = []) => {
    unwiped?.fill(0);
    unwiped = undefined;
    const scratch = find(length, kept);
    unwiped = scratch;
    try {
      return use(scratch);
    } finally {
      scratch.fill(0, 0, length);
      unwiped = undefined;
    }
  };
}
