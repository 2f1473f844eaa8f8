// Times single kernels, which it compiles from the C sources at the release flags.
import { buildKernels, type Kernels } from './kernels/probes.js';
import { formatShares, measureShares, type Shares } from './kernels/shares.js';
import {
  formatSteps,
  keccakSteps,
  measureSteps,
  newHopeSteps,
  productSteps,
  type StepTable,
} from './kernels/steps.js';
import { WORK } from './kernels/work.js';
import {
  describeEnvironment,
  environment,
  noticeOnce,
  print,
  runCommand,
  selectParts,
  showProgress,
  writeJson,
} from './lib/command.js';
import { BACKENDS } from './lib/selection.js';
import { loadBackends } from './lib/suite.js';
import { LEGEND } from './lib/table.js';

const PARTS = ['newhope', 'keccak', 'products', 'shares'] as const;
const USAGE = `npm run bench:kernels -- [part...] [options]
  part           ${PARTS.join(', ')}; the default is all`;

const STEP_LISTS = {
  newhope: [newHopeSteps],
  keccak: [keccakSteps],
  products: [productSteps(512), productSteps(1024)],
  shares: [],
};

await runCommand(USAGE, async ({ filters, seconds, json }) => {
  const parts = selectParts(filters, PARTS);
  const where = environment();
  print(`${describeEnvironment(where)}\n${LEGEND}`);

  const builds: Kernels[] = [];
  const usable = await loadBackends('ML-KEM-768', { backends: BACKENDS, notice: noticeOnce() });
  for (const { backend } of usable) {
    showProgress(`Compiling for ${backend}`);
    builds.push(await buildKernels(backend));
  }
  const rounds = { minimumRounds: 9, warmUpBatches: 10 };

  const tables: StepTable[] = [];
  for (const list of parts.flatMap((part) => STEP_LISTS[part])) {
    showProgress(list.title);
    const table = await measureSteps(list, builds, { ...rounds, seconds: seconds ?? 5 });
    print(formatSteps(table));
    tables.push(table);
  }

  const shares: Shares[] = [];
  if (parts.includes('shares')) {
    for (const [scheme, work] of WORK) {
      showProgress(`Shares of ${scheme}`);
      for (const kernels of builds) {
        shares.push(
          await measureShares(scheme, work, kernels, { ...rounds, seconds: seconds ?? 1.5 }),
        );
      }
    }
    print(formatShares(shares));
  }
  writeJson(json, { ...where, tables, shares });
});
