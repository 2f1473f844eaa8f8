// Makes a `Host` of a WebAssembly instance: shares out its memory, and mends it after an exception.
import type { OwnedBytes } from '../base/types.js';
import { type Addressable, align, allocating, type Host, scoped } from './host.js';

type Kernel = (a: number, b: number, c?: number, d?: number) => number;

export interface Exports {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  heap_start(): number;
  context_bytes: Host['contextBytes'];
  setup: Kernel;
  run: Kernel;
  hash: Kernel;
}

const PAGE_BYTES = 65536;
/** This holds 160 tables of X-Wing or 8 of FrodoKEM-976. */
export const KEPT_BYTES = 16 << 20;

interface Kept {
  readonly bytes: Uint8Array;
  /** Where its copy lies, if `era` is the present one. */
  byteOffset: number;
  era?: number;
}

/**
 * Linear memory is not collected, so kept bytes live in JavaScript, where they go with their key or
 * scheme. They are copied in as calls need them, each after the last, and the scratch space is all
 * that follows. Once the copies pass `KEPT_BYTES`, all of them are dropped and a new era begins.
 */
function linearMemory({ memory, heap_start }: Exports): Host['withScratch'] {
  const start = align(heap_start());
  let end = start;
  let era = 0;
  let scratch = new Uint8Array(0);

  /** The memory from `end` on. Growing it detaches older views, which then have no length. */
  function free(length: number): OwnedBytes {
    if (scratch.byteOffset !== end || scratch.length < length) {
      const shortfall = end + length - memory.buffer.byteLength;
      if (shortfall > 0) allocating(() => memory.grow(Math.ceil(shortfall / PAGE_BYTES)));
      scratch = new Uint8Array(memory.buffer, end);
    }
    return scratch;
  }

  // The order of the steps leaves the memory sound wherever an exception cuts them short.
  return scoped((length, needed) => {
    if (end - start > KEPT_BYTES) {
      era++;
      new Uint8Array(memory.buffer, start).fill(0);
      end = start;
    }
    for (const kept of needed as readonly (Kept | undefined)[]) {
      if (!kept || kept.era === era) continue;
      const place = free(align(kept.bytes.length));
      kept.byteOffset = end;
      end += align(kept.bytes.length);
      place.set(kept.bytes);
      kept.era = era;
    }
    return free(length);
  });
}

export function createHost(backend: Host['backend'], exports: Exports): Host {
  const { memory, __stack_pointer: stackPointer } = exports;
  const stackTop: number = stackPointer.value;
  let interrupted = false;

  function recover(): void {
    stackPointer.value = stackTop;
    new Uint8Array(memory.buffer, 0, stackTop).fill(0);
    interrupted = false;
  }

  /**
   * An exception, such as the engine's own stack overflow, skips the code that pops and wipes the C
   * stack. If `recover` overflows too, or the script is terminated, the next call does its work.
   */
  function guarded(kernel: Kernel): (a: Addressable, b: number, c?: number, d?: number) => number {
    return (a, b, c, d) => {
      if (interrupted) recover();
      interrupted = true;
      try {
        const result = kernel(a.byteOffset, b, c, d);
        interrupted = false;
        return result;
      } finally {
        if (interrupted) recover();
      }
    };
  }

  const run = guarded(exports.run);
  return {
    backend,
    keep: (bytes): Kept => ({ bytes: allocating(() => bytes.slice()), byteOffset: 0 }),
    withScratch: linearMemory(exports),
    contextBytes: exports.context_bytes,
    setup: guarded(exports.setup),
    run: (context, io, operation, table) =>
      run(context, io.byteOffset, operation, table?.byteOffset),
    hash: guarded(exports.hash),
  };
}
