// A process loads one form of each SIMD module, so the relaxed form has a file of its own.
import { expect, test } from 'vitest';
import { allowRelaxedSimd } from '../../scripts/lib/relaxed-simd.js';
import { watchSimdForms } from '../support/simd-form.mjs';
import { describeResidue } from './residue-suite.js';

allowRelaxedSimd();
const forms = watchSimdForms(true);

describeResidue('wasm-simd');

test('the modules were the relaxed ones', () => {
  expect([...forms]).toEqual(['relaxed']);
});
