// Makes a `Host` of a WebAssembly instance: shares out its memory, and mends it after an exception.
import { align, type Host, type Region, type TableHandle } from './host.js';

export interface Exports {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  heap_start(): number;
  context_bytes: Host['contextBytes'];
  setup: Host['setup'];
  run: Host['run'];
  hash: Host['hash'];
}

const PAGE_BYTES = 65536;
const RESIDENT_TABLES = 8;

/** Sizes are rounded up to powers of two, so that a released region suits later ones. */
function allocator({ memory, heap_start }: Exports): Host['allocate'] {
  const released: number[][] = [];
  let end = align(heap_start());

  function extend(length: number): number {
    const shortfall = end + length - memory.buffer.byteLength;
    if (shortfall > 0) memory.grow(Math.ceil(shortfall / PAGE_BYTES));
    end += length;
    return end - length;
  }

  return (length) => {
    const order = 32 - Math.clz32(align(length) - 1);
    released[order] ??= [];
    const spare = released[order];
    const start = spare.pop() ?? extend(2 ** order);
    let bytes = new Uint8Array(0);
    const view = () => {
      // Growing the memory detaches older views, which then have no length.
      if (bytes.length === 0) bytes = new Uint8Array(memory.buffer, start, length);
      return bytes;
    };
    const release = () => {
      view().fill(0);
      spare.push(start);
    };
    return { handle: start, view, release };
  };
}

/**
 * Linear memory is not collected, so a table lives in JavaScript, where it goes with its key. Only
 * the last few to be used have a copy in the module.
 */
function tableKeeper(allocate: Host['allocate']): Host['keepTable'] {
  const resident = new Set<Region>();

  /** Marks a region as the most recently used. */
  function touch(region: Region): Region {
    resident.delete(region);
    resident.add(region);
    for (const oldest of resident) {
      if (resident.size <= RESIDENT_TABLES) break;
      resident.delete(oldest);
      oldest.release();
    }
    return region;
  }

  return (first): TableHandle => {
    const bytes = first.view().slice();
    let region = touch(first);
    return () => {
      if (!resident.has(region)) {
        const copy = allocate(bytes.length);
        copy.view().set(bytes);
        region = copy;
      }
      return touch(region).handle;
    };
  };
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
  function guarded<Call extends (...args: never[]) => unknown>(call: Call): Call {
    return ((a: never, b: never, c: never, d: never) => {
      if (interrupted) recover();
      interrupted = true;
      try {
        const result = call(a, b, c, d);
        interrupted = false;
        return result;
      } finally {
        if (interrupted) recover();
      }
    }) as Call;
  }

  const allocate = allocator(exports);
  return {
    backend,
    allocate,
    keepTable: tableKeeper(allocate),
    contextBytes: exports.context_bytes,
    setup: guarded(exports.setup),
    run: guarded(exports.run),
    hash: guarded(exports.hash),
  };
}
