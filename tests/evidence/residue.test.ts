import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WASM_VARIANTS } from '../../scripts/lib/compile.js';
import { wasmHost } from '../../src/backends/wasm.js';
import { createKem } from '../../src/core/kem.js';
import { kernelEngine } from '../../src/core/kernel-engine.js';
import { watchSimdForms } from '../support/simd-form.mjs';
import { describeResidue, residueOf } from './residue-suite.js';
import { experiments } from './support/experiments.js';
import { plantedExperiments, plantedModule, plantedSubject } from './support/planted.js';
import { reportStackUse } from './support/stack-report.js';
import { subjects } from './support/subjects.js';
import { committedModule } from './support/wasm-kernel.js';
import { stackUse, WASM_STACK_BYTES } from './support/wasm-stack.js';

watchSimdForms(false);
for (const backend of ['native-avx2', 'wasm-simd', 'wasm']) describeResidue(backend);

describe('planted faults', () => {
  async function plantedKem(fault) {
    const module = new WebAssembly.Module(readFileSync(await plantedModule()));
    const host = await wasmHost('wasm-simd', async () => ({ default: module }));
    const fields = ['publicKey', 'secretKey', 'ciphertext', 'sharedSecret', 'seed', 'coins'];
    const lengths = Object.fromEntries(fields.map((field) => [field, 32]));
    const traits = { name: fault, status: 'insecure', reusable: true, lengths };
    return createKem(traits, kernelEngine(host, plantedSubject(fault)));
  }

  test('the stand-in passes while it commits none', async () => {
    expect(await residueOf(await plantedKem('none'))).toEqual([]);
  });

  test.each(['deep stack', 'scratch copy'])('a %s is caught', async (fault) => {
    expect(await residueOf(await plantedKem(fault))).toContain('decapsulate');
  });

  test('a secret written into a table is caught', async () => {
    expect(await residueOf(await plantedKem('table write'))).toContain('encapsulate precomputed');
  });
});

describe('the painted stack in linear memory', () => {
  test('is never used below the wipe', () => {
    const uses = Object.fromEntries(Object.keys(WASM_VARIANTS).map((variant) => [variant, []]));
    for (const subject of subjects) {
      const list = experiments(subject);
      for (const [variant, found] of Object.entries(uses)) {
        found.push(stackUse(committedModule(subject, variant), subject, list));
      }
    }
    for (const [variant, found] of Object.entries(uses))
      reportStackUse(`WebAssembly, ${variant}`, found);
    const all = Object.values(uses).flat();
    expect(all.filter(({ used, bound }) => used > bound || bound > WASM_STACK_BYTES)).toEqual([]);
  });

  test('shows a planted call that goes too deep', async () => {
    const [subject, list] = [plantedSubject('deep stack'), await plantedExperiments('deep stack')];
    const { used, bound } = stackUse(await plantedModule(), subject, list);
    expect(used).toBeGreaterThan(bound);
  });
});
