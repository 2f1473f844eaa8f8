// Times single kernels, which it compiles from the C sources at the release flags.
import { buildKernels, type Kernels } from './kernels/probes.js';
import { measureShares, SHARES_HEADING } from './kernels/shares.js';
import { keccakSteps, measureSteps, newHopeSteps, productSteps } from './kernels/steps.js';
import { WORK } from './kernels/work.js';
import { type Subject, selectParts } from './lib/subject.js';

const STEP_LISTS = {
  newhope: [newHopeSteps],
  keccak: [keccakSteps],
  products: [productSteps(512), productSteps(1024)],
  shares: [],
};
const PARTS = Object.keys(STEP_LISTS) as (keyof typeof STEP_LISTS)[];

export default {
  summary: `[${PARTS.join(' | ')}]...  single kernels, and their shares of an exchange`,
  async run({ words, builds, seconds, show }) {
    const parts = selectParts(words, PARTS);
    const compiled: Kernels[] = [];
    // The native probes are compiled for plain AVX2.
    for (const build of builds.filter(({ name }) => /^(avx2|wasm.*)$/.test(name))) {
      compiled.push(await buildKernels(build));
    }
    const rounds = { minimumRounds: 9, warmUpBatches: 10 };
    for (const list of parts.flatMap((part) => STEP_LISTS[part])) {
      show(await measureSteps(list, compiled, { ...rounds, seconds: seconds ?? 5 }));
    }
    if (!parts.includes('shares')) return;
    const rows = [SHARES_HEADING];
    for (const [scheme, work] of WORK) {
      for (const kernels of compiled) {
        rows.push(
          await measureShares(scheme, work, kernels, { ...rounds, seconds: seconds ?? 1.5 }),
        );
      }
    }
    show(rows, 2);
  },
} satisfies Subject;
