// A module's memory is not collected, and a program may try any number of sets. So only the last few
// to be used hold kernel memory, and any other is set up again when it is next needed.
import type { Host } from '../backends/host.js';
import type { Engine } from '../core/engine.js';
import { KernelEngine, type KernelRow } from '../core/kernel-engine.js';

const RESIDENT_SETS = 16;

/** By backend and name, the least recently used first. */
const resident = new Map<string, KernelEngine>();

/** Keys and tables point to nothing in a `KernelEngine`, so they outlive the one that made them. */
export function transientEngine(host: Host, row: KernelRow): Engine {
  const key = `${host.backend} ${row.name}`;

  function kernel(): KernelEngine {
    const engine = resident.get(key) ?? new KernelEngine(host, row);
    resident.delete(key);
    resident.set(key, engine);
    for (const [oldKey, oldest] of resident) {
      if (resident.size <= RESIDENT_SETS) break;
      resident.delete(oldKey);
      oldest.release();
    }
    return engine;
  }

  return {
    host,
    generate: (...args) => kernel().generate(...args),
    preparePublic: (...args) => kernel().preparePublic(...args),
    prepareSecret: (...args) => kernel().prepareSecret(...args),
    exportSecret: (...args) => kernel().exportSecret(...args),
    exportPublic: (...args) => kernel().exportPublic(...args),
    precompute: (...args) => kernel().precompute(...args),
    encapsulate: (...args) => kernel().encapsulate(...args),
    encapsulatePrepared: (...args) => kernel().encapsulatePrepared(...args),
    decapsulate: (...args) => kernel().decapsulate(...args),
    discard(preparedSecret) {
      preparedSecret.fill(0);
      resident.get(key)?.discard(preparedSecret);
    },
  };
}
