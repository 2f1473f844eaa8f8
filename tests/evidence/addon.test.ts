import { beforeAll, describe, expect, test } from 'vitest';
import { ADDON_PATH, buildAddon, kernelSources } from '../../scripts/lib/addon.js';
import { BASELINE_FLAGS, compile } from '../../scripts/lib/compile.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { Operation } from '../../src/backends/kernel.js';
import { experiments, shortened } from './support/experiments.js';
import { divisions, extensionsOnLoad, imports, loaderDemands } from './support/machine-code.js';
import {
  buildReplay,
  disagreeing,
  failing,
  link,
  releaseBuild,
  replay,
  tool,
} from './support/native.js';
import { PLANTED_SOURCES, plantedExperiments } from './support/planted.js';
import { reportStackUse } from './support/stack-report.js';
import { affordableSubjects, subjects } from './support/subjects.js';

const COMPILERS = ['gcc', 'clang'];

describe.each(COMPILERS)('the release objects from %s under valgrind', (compiler) => {
  const log = fromRoot(`build/evidence/valgrind-${compiler}.log`);

  async function tainted(kernels, list, logFile) {
    const program = await buildReplay(releaseBuild(compiler), 'taint', kernels);
    return replay(program, list, [tool('valgrind'), '--error-limit=no', `--log-file=${logFile}`]);
  }
  const reported = (replayed) => failing(replayed, ({ figures: [reports] }) => reports > 0);

  let replayed: unknown;
  beforeAll(async () => {
    // Taint follows every secret bit, whatever its value, so one secret is enough.
    const all = affordableSubjects.flatMap((subject) => shortened(experiments(subject), 1));
    replayed = await tainted(kernelSources(), all, log);
  });

  test('no branch or address depends on a secret', () => {
    expect(reported(replayed), `see ${log}`).toEqual([]);
  });

  test('the taint reaches the outputs, which are those of WebAssembly', () => {
    const withSecrets = replayed.filter(
      ({ operation, calls }) => operation !== Operation.PreparePublic && calls[0].status === 0,
    );
    expect(failing(withSecrets, ({ figures: [, isTainted] }) => !isTainted)).toEqual([]);
    expect(disagreeing(replayed)).toEqual([]);
  });

  test('planted branches, addresses, lengths and callees are caught', async () => {
    const faults = ['branch', 'address', 'length', 'callee'];
    const lists = await Promise.all(['none', ...faults].map(plantedExperiments));
    const labels = reported(await tainted(PLANTED_SOURCES, lists.flat(), `${log}.planted`));
    expect([...new Set(labels.map((label) => label.split(',')[0]))]).toEqual(faults);
  });
});

describe.each(COMPILERS)('the release objects from %s on a painted stack', (compiler) => {
  async function painted(kernels, list) {
    return replay(await buildReplay(releaseBuild(compiler), 'stack', kernels), list);
  }
  const tooDeep = (replayed) =>
    failing(replayed, ({ figures: [depth], stackBound }) => depth > stackBound);
  const withResidue = (replayed) =>
    failing(replayed, ({ figures }, { observations }) => figures[1] !== observations[0].figures[1]);

  let replayed: unknown;
  beforeAll(async () => {
    const all = subjects.flatMap((subject) => shortened(experiments(subject), 3));
    replayed = await painted(kernelSources(), all);
  });

  test('no call goes deeper than the wipe', () => {
    const uses = subjects.map((subject) => {
      const seen = replayed.flatMap((one) => (one.subject === subject ? one.observations : []));
      const used = Math.max(...seen.map(({ figures: [depth] }) => depth));
      return { subject, used, bound: seen[0].stackBound };
    });
    reportStackUse(compiler, uses);
    expect(tooDeep(replayed)).toEqual([]);
  });

  test('the stack after a call is the same for every secret', () => {
    expect(withResidue(replayed)).toEqual([]);
    expect(disagreeing(replayed)).toEqual([]);
  });

  test('the stand-in passes while it commits no fault', async () => {
    const planted = await painted(PLANTED_SOURCES, await plantedExperiments('none'));
    expect([...tooDeep(planted), ...withResidue(planted)]).toEqual([]);
  });

  test('a planted call that goes too deep fails both checks', async () => {
    const planted = await painted(PLANTED_SOURCES, await plantedExperiments('deep stack'));
    expect(tooDeep(planted)).toContain('deep stack, key generation');
    expect(withResidue(planted)).toContain('deep stack, key generation');
  });
});

describe.each(['prebuilds/', ...COMPILERS])('the addon from %s', (origin) => {
  const isShipped = !COMPILERS.includes(origin);
  const path = isShipped ? ADDON_PATH : fromRoot(`build/evidence/${origin}.node`);

  beforeAll(async () => {
    if (!isShipped) await buildAddon(tool(origin), path);
  });

  test('holds no division', async () => {
    expect(await divisions(path)).toEqual([]);
  });

  test('imports nothing but Node-API', async () => {
    const names = await imports(path);
    expect(names).toContain('napi_create_function');
    expect(names.filter((name) => !name.startsWith('napi_'))).toEqual([]);
  });

  test('runs nothing on loading that an old processor lacks', async () => {
    expect(await loaderDemands(path)).toEqual([]);
    expect(await extensionsOnLoad(path)).toEqual([]);
  });
});

test('the scans of the addon find planted faults', async () => {
  const build = { ...releaseBuild('gcc'), linkFlags: ['-shared', '-nostdlib', '-s'] };
  const objects = await compile(build.compiler, BASELINE_FLAGS, ['tests/evidence/planted/addon.c']);
  const path = await link(build, 'planted.node', objects);
  expect(await divisions(path)).toHaveLength(1);
  expect(await imports(path)).toEqual(['getenv']);
  expect(await loaderDemands(path)).toEqual(['INIT_ARRAY']);
  expect(await extensionsOnLoad(path)).toEqual([expect.stringContaining('vzeroupper')]);
});
