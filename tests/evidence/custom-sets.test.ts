// The kernels check no parameter, so these checks stand behind the limits of `loadCustomKem`.
import { beforeAll, describe, expect, test } from 'vitest';
import { kernelSources } from '../../scripts/lib/addon.js';
import { TARGET_NAMES, TARGETS } from '../../scripts/lib/addon-targets.js';
import { ETAS, FRODO_DIMENSIONS, MAX_NOISE_WEIGHTS } from '../../src/families/limits.js';
import { customScheme } from '../../src/research/definition.js';
import {
  admittedRings,
  fullestRings,
  matrixSets,
  runsInRing,
  sample,
  setsInRing,
} from '../research/admitted.js';
import { describeBuild, isEmulated } from './support/builds.js';
import { experiments, shortened } from './support/experiments.js';
import { loadImage } from './support/image.js';
import { imageReplay } from './support/image-programs.js';
import { disagreeing, failing, replay, varying } from './support/replay.js';
import { sanitizedReplay } from './support/sanitized.js';
import { committedModule } from './support/wasm-kernel.js';
import { stackUse, WASM_STACK_BYTES } from './support/wasm-stack.js';

/** A stack bound is a sum of maxima, so it is tightest where one term is least or greatest. */
const ringCorners = fullestRings.flatMap(({ n, q }) => {
  const bits = Math.floor(Math.log2(q));
  return [ETAS[0], ETAS.at(-1)]
    .flatMap((eta) => [
      { kind: 'ring', n, q, etaSecret: eta, etaError: eta, t: 2 ** bits },
      { kind: 'e8', n, q, eta, du: bits, dv: bits },
    ])
    .filter(runsInRing);
});

const matrixCorners = (n) =>
  ['frodo', 'frodokem'].flatMap((kind) => [
    { kind, n, q: 512, bitsPerEntry: 1, noise: [2, 1] },
    { kind, n, q: 65536, bitsPerEntry: 4, noise: new Array(MAX_NOISE_WEIGHTS).fill(1) },
  ]);

const smallSets = [
  ...ringCorners,
  ...admittedRings.flatMap((ring, index) =>
    index % 7 ? [] : sample(setsInRing(ring), 1, 1000 + index),
  ),
  ...matrixCorners(FRODO_DIMENSIONS[0]),
  ...sample(matrixSets(FRODO_DIMENSIONS.slice(0, 12)), 12, 2),
];
const largeSets = [...matrixCorners(FRODO_DIMENSIONS.at(-1)), ...sample(matrixSets(), 2, 3)];

/** The experiments of each set. Two secrets are enough to compare what they leave behind. */
let small: unknown;
let all: unknown;
beforeAll(() => {
  const experimentsOn = (set) => shortened(experiments(customScheme(set)), 2);
  small = smallSets.map(experimentsOn);
  all = [...small, ...largeSets.map(experimentsOn)];
});

// AVX2, which every machine here runs, takes all the sets. The other builds share them out.
const sharing = ['portable', ...TARGETS['linux-x64'].builds.filter((build) => build !== 'avx2')];
const isFor = (vectors, index) => ['avx2', sharing[index % sharing.length]].includes(vectors);

for (const vectors of ['avx2', ...sharing]) {
  describeBuild(`the ${vectors} kernels, sanitized and asserting ranges`, vectors, () => {
    test('run admitted sets clean, and agree with WebAssembly', async () => {
      const program = await sanitizedReplay(vectors, kernelSources());
      for (const list of all.filter((_, index) => isFor(vectors, index))) {
        const replayed = await replay(program, shortened(list, 1)).catch((cause) => {
          throw new Error(list[0].subject.name, { cause });
        });
        expect(disagreeing(replayed)).toEqual([]);
      }
    });
  });
}

describe.each(TARGET_NAMES)('the committed addon for %s', (target) => {
  for (const build of TARGETS[target].builds) {
    describeBuild(`${target} ${build}, on a painted stack`, build, () => {
      test('wipes all that admitted sets use, and agrees with WebAssembly', async () => {
        const program = await imageReplay(await loadImage(target), build, 'stack');
        const replayed = await replay(program, (isEmulated(build) ? small : all).flat());
        expect(failing(replayed, ({ depth, bound }) => depth > bound)).toEqual([]);
        expect(varying(replayed, 'stack')).toEqual([]);
        expect(disagreeing(replayed)).toEqual([]);
      });
    });
  }
});

test.each(['simd', 'relaxed', 'scalar'])(
  'the %s modules wipe all the stack that admitted sets use',
  (variant) => {
    const uses = all.map((list) => {
      const [{ subject }] = list;
      return stackUse(committedModule(subject, variant), subject, list);
    });
    expect(uses.filter(({ used, bound }) => used > bound || bound > WASM_STACK_BYTES)).toEqual([]);
  },
);
