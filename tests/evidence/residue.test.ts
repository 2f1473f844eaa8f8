import { readFileSync } from 'node:fs';
import { KemError, loadKem, schemes } from 'lattice-kem';
import { describe, expect, test } from 'vitest';
import { WASM_LINK_FLAGS } from '../../scripts/lib/compile.js';
import { KernelEngine } from '../../src/backends/kernel.js';
import { wasmHost } from '../../src/backends/wasm.js';
import { createKem } from '../../src/kem.js';
import { experiments, withFlippedBit, withOversizedField } from './support/experiments.js';
import { watchKernelMemory } from './support/memory-watch.js';
import { plantedExperiments, plantedModule, plantedSubject } from './support/planted.js';
import { reportStackUse } from './support/stack-report.js';
import { affordableSubjects, subjects } from './support/subjects.js';
import { committedModule, loadKernel } from './support/wasm-kernel.js';

const watch = watchKernelMemory();

/** Makes every kind of call with fresh secrets, and notes the kernels' memory after each. */
function memoryAfterEachCall(kem) {
  const digests = new Map();
  watch.forget();
  function after(step, call) {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof KemError)) throw error;
    } finally {
      digests.set(step, watch.digest());
    }
  }
  const { publicKey, secretKey } = after('generate', () => kem.generateKeyPair());
  const bytes = after('export', () => secretKey.export());
  const keys = [0, 1, 2].map(() => after('import', () => kem.importSecretKey(bytes)));
  const imported = after('import public', () => kem.importPublicKey(publicKey));
  after('encapsulate imported', () => kem.encapsulate(imported));
  const { ciphertext } = after('encapsulate', () => kem.encapsulate(publicKey));
  after('decapsulate', () => kem.decapsulate(ciphertext, keys[0]));
  after('decapsulate invalid', () => kem.decapsulate(withFlippedBit(ciphertext, 0), keys[1]));

  // Most schemes refuse some of these. Zeros are refused late, after the work on the secret.
  after('import malformed', () => kem.importSecretKey(withOversizedField(bytes, 0)));
  after('encapsulate to ones', () => kem.encapsulate(publicKey.fill(0xff)));
  after('encapsulate to zeros', () => kem.encapsulate(publicKey.fill(0)));
  after('decapsulate zeros', () => kem.decapsulate(ciphertext.fill(0), keys[2]));
  return digests;
}

function stepsWithResidue(kem) {
  const [first, second] = [memoryAfterEachCall(kem), memoryAfterEachCall(kem)];
  return [...first.keys()].filter((step) => first.get(step) !== second.get(step));
}

describe.each(['native-avx2', 'wasm-simd', 'wasm'])('kernel memory on %s', (backend) => {
  const names = schemes
    .map(({ name }) => name)
    .filter((name) => affordableSubjects.some((subject) => subject.name === name));
  const hybrids = ['ML-KEM-768', 'NewHope-512-CPA', 'AKCN-E8-1024-Q7681-CCA', 'FrodoKEM-640-AES'];

  test.each([...names, ...hybrids.map((name) => `X25519+${name}`)])(
    'is the same after a call to %s, whatever the secret',
    async (name) => {
      expect(stepsWithResidue(await loadKem(name, { backend, allowInsecure: true }))).toEqual([]);
    },
  );
});

describe('planted faults', () => {
  async function plantedKem(fault) {
    const module = new WebAssembly.Module(readFileSync(await plantedModule()));
    const host = await wasmHost('wasm-simd', async () => ({ default: module }));
    const fields = ['publicKey', 'secretKey', 'ciphertext', 'sharedSecret', 'seed', 'coins'];
    const lengths = Object.fromEntries(fields.map((field) => [field, 32]));
    const traits = { name: fault, status: 'insecure', reusable: true, lengths };
    return createKem(traits, new KernelEngine(host, plantedSubject(fault)));
  }

  test('the stand-in passes while it commits none', async () => {
    expect(stepsWithResidue(await plantedKem('none'))).toEqual([]);
  });

  test.each(['deep stack', 'scratch copy'])('a %s is caught', async (fault) => {
    expect(stepsWithResidue(await plantedKem(fault))).toContain('decapsulate');
  });
});

describe('the painted stack in linear memory', () => {
  const PAINT = 0xc5;
  const WASM_STACK_BYTES = Number(WASM_LINK_FLAGS.join().match(/stack-size=(\d+)/)[1]);

  function stackUse(path, subject, list) {
    const kernel = loadKernel(path, subject);
    const stack = kernel.memory.subarray(0, WASM_STACK_BYTES).fill(PAINT);
    kernel.stopWipingStack();
    for (const { operation, calls } of list) kernel.call(operation, calls[0].inputs);
    const used = stack.length - stack.findIndex((byte) => byte !== PAINT);
    return { subject, used, bound: kernel.sizes.stack };
  }

  test('is never used below the wipe', () => {
    const uses = { simd: [], scalar: [] };
    for (const subject of subjects) {
      const list = experiments(subject);
      for (const [variant, found] of Object.entries(uses)) {
        found.push(stackUse(committedModule(subject, variant), subject, list));
      }
    }
    for (const [variant, found] of Object.entries(uses)) reportStackUse(`emcc, ${variant}`, found);
    const all = Object.values(uses).flat();
    expect(all.filter(({ used, bound }) => used > bound || bound > WASM_STACK_BYTES)).toEqual([]);
  });

  test('shows a planted call that goes too deep', async () => {
    const [subject, list] = [plantedSubject('deep stack'), await plantedExperiments('deep stack')];
    const { used, bound } = stackUse(await plantedModule(), subject, list);
    expect(used).toBeGreaterThan(bound);
  });
});
