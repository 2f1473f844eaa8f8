// Finds the memory that the package's kernels work in, by watching it load them.
import { createHash } from 'node:crypto';
import { Operation } from '../../../src/core/kernel.js';
import { CONSTRUCTION_AT, TABLE_BYTES_AT } from './wasm-kernel.js';

type Kernels = Record<string, (...args: unknown[]) => unknown>;
type Memory = WebAssembly.Memory | ArrayBufferLike;

export interface MemoryWatch {
  /** A hash of every linear memory and addon region that has been used since `forget`. */
  digest(): string;
  forget(): void;
}

const ZERO_PAGE = Buffer.alloc(65536);

function bytesOf(memory: Memory): Buffer {
  return Buffer.from(memory instanceof WebAssembly.Memory ? memory.buffer : memory);
}

/** Must run before the first kernel loads. The patches last as long as the process. */
export function watchKernelMemory(): MemoryWatch {
  const used = new Set<Memory>();
  /** By address, each table and context as it was before any call could add a secret to it. */
  const tables = new WeakMap<Memory, Map<number, Buffer>>();

  function noteTable([context, , , table]: unknown[], linear?: WebAssembly.Memory): void {
    const { buffer, byteOffset, length } = table as Uint8Array;
    const [memory, start] = linear ? [linear, table as number] : [buffer, byteOffset];
    const size = linear ? bytesOf(linear).readUInt32LE(Number(context) + TABLE_BYTES_AT) : length;
    note(memory, start, size);
  }

  /** A module moves its contexts when it drops what it has kept. */
  function noteContext(context: number, linear: WebAssembly.Memory, kernels: Kernels): void {
    const construction = bytesOf(linear).readUInt32LE(context + CONSTRUCTION_AT);
    note(linear, context, kernels.context_bytes?.(construction) as number);
  }

  function note(memory: Memory, start: number, size: number): void {
    const copy = Buffer.copyBytesFrom(bytesOf(memory), start, size);
    tables.set(memory, (tables.get(memory) ?? new Map()).set(start, copy));
  }

  function watched(kernels: Kernels, linear?: WebAssembly.Memory): Kernels {
    const wrap =
      (name: string) =>
      (...args: unknown[]): unknown => {
        const operation = name === 'run' ? (args[2] as Operation) : Operation.Generate;
        if (linear) used.add(linear);
        for (const region of args.filter(ArrayBuffer.isView)) used.add(region.buffer);
        if (linear && name === 'run') noteContext(args[0] as number, linear, kernels);
        if (operation > Operation.Precompute) noteTable(args, linear);
        return kernels[name]?.(...args);
      };
    const wrapBatch =
      (name: string) =>
      (...args: unknown[]): unknown => {
        used.add((args[0] as [Uint8Array, Uint8Array])[1].buffer);
        return kernels[name]?.(...args);
      };
    const batches = { runBatch: wrapBatch('runBatch'), startBatch: wrapBatch('startBatch') };
    return { ...kernels, run: wrap('run'), hash: wrap('hash'), ...batches };
  }

  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, [module]) {
      const { exports } = new Instance(module);
      return { exports: watched(exports as Kernels, exports.memory as WebAssembly.Memory) };
    },
  });

  const { dlopen } = process;
  process.dlopen = (module, path) => {
    dlopen(module, path);
    if (!path.endsWith('lattice-kem.node')) return;
    const builds = (module as { exports: Record<string, Kernels> }).exports;
    for (const [name, kernels] of Object.entries(builds)) builds[name] = watched(kernels);
  };

  /** Tables are public and differ between keys, so one that is unchanged counts as zeros. */
  function withoutTables(memory: Memory): Buffer {
    const bytes = Buffer.from(bytesOf(memory));
    for (const [start, table] of tables.get(memory) ?? []) {
      const present = bytes.subarray(start, start + table.length);
      if (present.equals(table)) present.fill(0);
    }
    return bytes;
  }

  return {
    digest() {
      if (used.size === 0) throw new Error('The watch saw no kernel run.');
      const hash = createHash('sha1');
      for (const bytes of Array.from(used, withoutTables)) {
        // Zeros are left out, since memory grows as tables come in.
        for (let at = 0; at < bytes.length; at += ZERO_PAGE.length) {
          const page = bytes.subarray(at, at + ZERO_PAGE.length);
          if (!page.equals(ZERO_PAGE.subarray(0, page.length))) hash.update(page);
        }
      }
      return hash.digest('hex');
    },
    forget: () => used.clear(),
  };
}
