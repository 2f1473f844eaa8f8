import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { modulePath } from '../../scripts/lib/wasm-modules.js';
import { createHost } from '../../src/backends/wasm-host.js';
import { KernelEngine } from '../../src/core/kernel-engine.js';
import { mlKemFamily } from '../../src/families/ml-kem.js';
import { seededBytes } from '../support/random.js';

describe.each([
  ['wasm-simd', 'simd'],
  ['wasm', 'scalar'],
])('%s', (backend, variant) => {
  function start() {
    const module = new WebAssembly.Module(readFileSync(modulePath('ml-kem', variant)));
    const { exports } = new WebAssembly.Instance(module);
    const top = exports.__stack_pointer.value;
    const seen = { cutShort: 0 };
    function run(...args) {
      try {
        return exports.run(...args);
      } catch (error) {
        if (exports.__stack_pointer.value !== top) seen.cutShort++;
        throw error;
      }
    }
    const host = createHost(backend, { ...exports, run });
    const engine = new KernelEngine(host, mlKemFamily.schemes[1]);
    const generate = () => engine.generate(seededSeed).publicKey;
    const memory = () => Buffer.from(exports.memory.buffer.slice(0));
    return { exports, host, generate, memory, seen };
  }
  const seededSeed = seededBytes('seed', 64);

  test('is wiped and works after the engine’s stack overflows inside a call', () => {
    const { generate, memory, seen } = start();
    const [expected, clean] = [generate(), memory()];
    // Tries the call at every depth on the way back from an overflow, until it fits.
    function descend() {
      try {
        descend();
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        generate();
      }
    }
    for (let round = 0; round < 30; round++) descend();
    expect(seen.cutShort).toBeGreaterThan(12);
    expect(memory().equals(clean)).toBe(true);
    expect(generate()).toEqual(expected);
  });

  test('is wiped as an exception leaves, without waiting for another call', () => {
    const { exports, memory } = start();
    const top = exports.__stack_pointer.value;
    const clean = memory();
    function run() {
      exports.__stack_pointer.value -= 4096;
      new Uint8Array(exports.memory.buffer).fill(7, top - 4096, top);
      throw new RangeError('half way');
    }
    expect(() => createHost(backend, { ...exports, run }).run(0, 0, 0)).toThrow('half way');
    expect(exports.__stack_pointer.value).toBe(top);
    expect(memory().equals(clean)).toBe(true);
  });

  test('is wiped by the next call after a script is terminated, which runs no finally', () => {
    const { generate, memory } = start();
    const [expected, clean] = [generate(), memory()];
    for (let round = 0; round < 30; round++) {
      const endless = () => runInNewContext('for (;;) generate();', { generate }, { timeout: 2 });
      expect(endless).toThrow(/timed out/);
    }
    expect(generate()).toEqual(expected);
    expect(memory().equals(clean)).toBe(true);
  });

  test('a table keeps its bytes however many come after it, in memory that stops growing', () => {
    const { exports, host } = start();
    const keep = (index) => {
      const region = host.allocate(30_000);
      expect(region.view().some(Boolean)).toBe(false);
      region.view().fill(index);
      return host.keepTable(region);
    };
    const tables = Array.from({ length: 20 }, (_, index) => keep(index + 1));
    const size = exports.memory.buffer.byteLength;
    for (let round = 0; round < 100; round++) {
      keep(255);
      const index = (7 * round) % tables.length;
      const start = tables[index]();
      const bytes = new Uint8Array(exports.memory.buffer, start, 30_000);
      expect(bytes.every((byte) => byte === index + 1)).toBe(true);
    }
    expect(exports.memory.buffer.byteLength).toBe(size);
  });
});
