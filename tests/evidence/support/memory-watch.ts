// Finds the memory that the package's kernels work in, by watching it load them.
import { createHash } from 'node:crypto';

type Addon = Record<string, (...args: unknown[]) => unknown>;

export interface MemoryWatch {
  /** A hash of every linear memory and addon region that has been used since `forget`. */
  digest(): string;
  forget(): void;
}

/** Must run before the first kernel loads. The patches last as long as the process. */
export function watchKernelMemory(): MemoryWatch {
  const used = new Set<WebAssembly.Memory | ArrayBufferLike>();

  function watched(exports: object, memory?: WebAssembly.Memory): object {
    const wrap = (name: string) => {
      const original = (exports as Addon)[name];
      return (...args: unknown[]): unknown => {
        if (memory) used.add(memory);
        for (const region of args.filter(ArrayBuffer.isView)) used.add(region.buffer);
        return original?.(...args);
      };
    };
    return { ...exports, run: wrap('run'), hash: wrap('hash') };
  }

  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, [module]) {
      const { exports } = new Instance(module);
      return { exports: watched(exports, exports.memory as WebAssembly.Memory) };
    },
  });

  const { dlopen } = process;
  process.dlopen = (module, path) => {
    dlopen(module, path);
    const loaded = module as { exports: Addon };
    if (path.endsWith('lattice-kem.node')) loaded.exports = watched(loaded.exports) as Addon;
  };

  return {
    digest() {
      if (used.size === 0) throw new Error('The watch saw no kernel run.');
      const hash = createHash('sha1');
      for (const memory of used) {
        hash.update(new Uint8Array(memory instanceof WebAssembly.Memory ? memory.buffer : memory));
      }
      return hash.digest('hex');
    },
    forget: () => used.clear(),
  };
}
