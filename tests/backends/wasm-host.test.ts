import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { loadKem } from 'lattice-kem';
import { describe, expect, test, vi } from 'vitest';
import { modulePath } from '../../scripts/lib/wasm-modules.js';
import { wasmHost } from '../../src/backends/wasm.js';
import { createHost, KEPT_BYTES } from '../../src/backends/wasm-host.js';
import { internalsOf } from '../../src/core/kem.js';
import { kernelEngine } from '../../src/core/kernel-engine.js';
import { mlKemFamily } from '../../src/families/ml-kem.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const outOfMemory = expect.objectContaining({ code: 'ERR_OUT_OF_MEMORY' });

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
    const engine = kernelEngine(host, mlKemFamily.schemes[1]);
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
    expect(() => createHost(backend, { ...exports, run }).run({}, {}, 0)).toThrow('half way');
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

  test('what is kept outlasts all that comes after it, in memory that stops growing', () => {
    const { exports, host, generate } = start();
    const expected = generate();
    const length = KEPT_BYTES / 8 - 100;
    const tables = [1, 2, 3, 4, 5].map((byte) => Buffer.alloc(length, byte));
    const kept = tables.map((table) => host.keep(new Uint8Array(table)));
    for (let round = 0; round < 30; round++) {
      const index = (3 * round) % tables.length;
      const check = (scratch) => {
        const copy = Buffer.from(exports.memory.buffer, kept[index].byteOffset, length);
        expect(copy.equals(tables[index])).toBe(true);
        expect(scratch.subarray(0, 5000).some(Boolean)).toBe(false);
        scratch.fill(9, 0, 5000);
      };
      host.withScratch(5000, check, [kept[index], host.keep(new Uint8Array(length).fill(255))]);
      expect(generate()).toEqual(expected);
    }
    expect(exports.memory.buffer.byteLength).toBeLessThan(KEPT_BYTES + 3 * length);
  });

  test('a lack of memory is a coded error, after which the module still works', () => {
    const { host, generate } = start();
    const expected = generate();
    expect(() => host.withScratch(2 ** 32, () => {})).toThrow(outOfMemory);
    expect(generate()).toEqual(expected);
  });
});

test.each(testedBackends())('%s names a lack of memory, and goes on working', async (backend) => {
  const kem = await loadKem('ML-KEM-512', { backend });
  const { host } = internalsOf(kem).engine;
  expect(() => host.withScratch(2 ** 50, () => {})).toThrow(outOfMemory);
  expect(kem.generateKeyPair().publicKey).toHaveLength(800);
});

test('a module that gets no memory is not blamed on a Content Security Policy', async () => {
  const spy = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function refuse() {
    throw new RangeError('WebAssembly.Instance(): Out of memory: Cannot allocate Wasm memory');
  });
  const module = new WebAssembly.Module(readFileSync(modulePath('ml-kem', 'scalar')));
  await expect(wasmHost('wasm', module)).rejects.toThrow(outOfMemory);
  spy.mockRestore();
  expect((await wasmHost('wasm', module)).backend).toBe('wasm');
});
