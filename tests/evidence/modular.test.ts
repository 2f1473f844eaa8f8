import { beforeAll, expect, test } from 'vitest';
import { buildProbe } from '../../scripts/lib/probe.js';
import { allGroups } from '../../src/families/catalog.js';
import { describeBuild } from './support/builds.js';

const MODULI = [
  ...new Set(
    allGroups()
      .flatMap(({ sets }) => sets.map(({ lattice }) => lattice))
      .flatMap(({ kind, q }) => (kind === 'ring' || kind === 'e8' ? [q] : [])),
  ),
];
const SPOILED = 0x10000;
const PROBES = [
  'reduce_any_value',
  'mul_twiddle_by_any_factor',
  'mul_montgomery_by_any_factor',
  'reduce_montgomery32_any_value',
];

test("the moduli include ML-KEM's and the first NewHope's, whose rows state none", () => {
  expect(MODULI).toEqual(expect.arrayContaining([3329, 12289]));
});

// The scalar modules are built from the portable vectors, which run far faster as native code.
for (const backend of ['avx2', 'avx512vl', 'neon', 'portable', 'wasm-simd', 'wasm-relaxed']) {
  describeBuild(`the modular routines on ${backend}`, backend, () => {
    let probe: unknown;
    beforeAll(async () => {
      const target = backend.startsWith('wasm') ? backend : `native-${backend}`;
      probe = await buildProbe('tests/evidence/harness/modular.c', target, ['-fvectorize']);
    });

    test.each(PROBES)('%s is exact and within its bound for every modulus', (name) => {
      expect(MODULI.filter((q) => probe(name, { argument: q }).value)).toEqual([]);
    });

    test.each(PROBES)('%s catches a planted wrong constant', (name) => {
      expect(probe(name, { argument: 12289 + SPOILED }).value).not.toBe(0);
    });
  });
}
