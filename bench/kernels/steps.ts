// Tables of single steps: one row for each, one column for each backend.
import { stepTimers } from '../lib/contender.js';
import { interleave, type Plan, type Task } from '../lib/interleave.js';
import type { Row } from '../lib/subject.js';
import { formatSpeedUp, formatTime } from '../lib/table.js';
import { BATCH_MS, type Kernels, withWorkspace } from './probes.js';

type Tasks = Record<string, Task>;

export interface StepList {
  readonly title: string;
  readonly firstIsBaseline?: boolean;
  tasks(kernels: Kernels): Tasks | Promise<Tasks>;
}

export const newHopeSteps: StepList = {
  title: "NewHope-USENIX, as in its paper's Table 2",
  async tasks({ ring, load }) {
    const step = withWorkspace(ring, [1024, 12289, 7]);
    const api = await stepTimers(await load('NewHope-USENIX'), false);
    return {
      'Generation of a': step('generate_a'),
      NTT: step('forward_transform'),
      'Inverse NTT': step('inverse_transform'),
      'Sampling of a noise polynomial': step('noise'),
      HelpRec: step('help_reconcile'),
      Rec: step('reconcile'),
      'Key generation (server), through the API': { run: api.generate, batchMs: BATCH_MS },
      'Key and shared key (client), through the API': { run: api.encapsulate, batchMs: BATCH_MS },
      'Shared key (server), through the API': { run: api.decapsulate, batchMs: BATCH_MS },
    };
  },
};

export const keccakSteps: StepList = {
  title: 'Keccak-f[1600]',
  tasks({ primitives }) {
    const unit = withWorkspace(primitives, []);
    return {
      'One state': unit('keccak_one'),
      'All lanes: 4 states with AVX2, 2 with SIMD, or 1': unit('keccak_lanes'),
    };
  },
};

export function productSteps(n: number): StepList {
  return {
    title: `Two transforms, product and inverse, n = ${n}`,
    firstIsBaseline: true,
    tasks: ({ ring }) =>
      Object.fromEntries(
        [12289, 7681, 3329, 2017, 1601, 1409, 769].map((q) => [
          `q = ${q}`,
          withWorkspace(ring, [n, q])('whole_product'),
        ]),
      ),
  };
}

export async function measureSteps(
  list: StepList,
  builds: readonly Kernels[],
  plan: Plan,
): Promise<Row[]> {
  const columns = await Promise.all(builds.map((kernels) => list.tasks(kernels)));
  const samples = await interleave(columns.flatMap(Object.values), plan);
  const steps = Object.keys(columns[0] ?? {});
  const baseline = list.firstIsBaseline ? steps[0] : undefined;
  return [
    [
      `${list.title}, µs`,
      ...builds.flatMap(({ backend }) => [backend, baseline ? 'speed-up' : '']),
    ],
    ...steps.map((step) => [
      `  ${step}`,
      ...columns.flatMap((tasks) => [
        formatTime(samples, tasks[step]),
        formatSpeedUp(samples, tasks[step], baseline ? tasks[baseline] : undefined),
      ]),
    ]),
  ];
}
