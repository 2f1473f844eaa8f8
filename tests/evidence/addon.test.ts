import { beforeAll, describe, expect, test } from 'vitest';
import { TARGET_NAMES, TARGETS } from '../../scripts/lib/addon-targets.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { Operation } from '../../src/core/kernel.js';
import { batchExperiments, inBatches } from './support/batches.js';
import { describeBuild, isEmulated, usesAvx512 } from './support/builds.js';
import { experiments, shortened } from './support/experiments.js';
import { hashExperiments } from './support/hashes.js';
import { loadImage } from './support/image.js';
import { imageReplay } from './support/image-programs.js';
import { leaksIn } from './support/leaks.js';
import { PLANTED_SOURCES, plantedExperiments } from './support/planted.js';
import { tool } from './support/programs.js';
import { disagreeing, failing, replay, varying } from './support/replay.js';
import { reportStackUse } from './support/stack-report.js';
import { affordableSubjects, smallSubjects, subjects } from './support/subjects.js';

const known = new Map();

function experimentsOn(list) {
  for (const subject of list) if (!known.has(subject)) known.set(subject, experiments(subject));
  return [
    ...list.flatMap((subject) => known.get(subject)),
    ...batchExperiments(),
    ...hashExperiments('hpke'),
  ];
}

/** The planted faults among some experiments' labels. */
const faultsIn = (labels) => [...new Set(labels.map((label) => label.split(',')[0]))];

function checkTraces(images, build) {
  const traced = async (image, list) => replay(await imageReplay(image, build, 'trace'), list);
  const leaks = (replayed) =>
    replayed.flatMap((experiment) => {
      const traces = experiment.observations.map(({ branch, address, declassified, agrees }) => ({
        hashes: { branch, address },
        declassified: declassified.map((hex) => Buffer.from(hex, 'hex')),
        agrees,
      }));
      return leaksIn(experiment, traces);
    });

  let replayed: unknown;
  beforeAll(async () => {
    const list = experimentsOn(isEmulated(build) ? smallSubjects : affordableSubjects);
    replayed = await traced(images.shipped, list);
  });

  test('every secret gives the same branches and addresses', () => {
    expect(leaks(replayed)).toEqual([]);
  });

  test('a batch runs the same instructions whether or not its points have small order', () => {
    const label = /^X-Wing, decapsulation of (valid|0s).*batch of 8$/;
    const both = replayed.filter((one) => label.test(one.label));
    expect(both.map(({ calls }) => calls[0].status > 0)).toEqual([false, true]);
    const [good, bad] = both.map(({ observations: [seen] }) => [seen.branch, seen.address]);
    expect(bad).toEqual(good);
  });

  test('a planted branch in a batch is caught', async () => {
    const found = leaks(
      await traced(images.planted, inBatches(await plantedExperiments('branch'), 3)),
    );
    expect(found.map(({ kind }) => kind)).toContain('branch');
  });

  test('every function of the kernels is reached', () => {
    const entered = new Set(
      replayed.flatMap((one) => one.observations.flatMap((seen) => seen.entered)),
    );
    const missed = images.shipped.functions.filter(
      (found, index) => found.build === build && found.source !== 'binding' && !entered.has(index),
    );
    const names = missed.map(({ source, name }) => `${source}: ${name}`);
    // On x86 the processor picks AES-NI or VAES. Either one sees only a public seed.
    expect(names).toEqual(isEmulated(build) ? [] : [expect.stringMatching(/^grid: finish_rows_/)]);
  });

  test.each([
    ['none', []],
    ['branch', ['branch']],
    ['address', ['address']],
    ['length', ['branch']],
    ['callee', ['branch']],
    ['declassified secret', ['declassified secret']],
    ['verdict', ['verdict']],
    ...(usesAvx512(build) ? [['masked load', ['address']]] : []),
  ])('the planted fault "%s" shows as %j', async (fault, expected) => {
    const found = leaks(await traced(images.planted, await plantedExperiments(fault)));
    const kinds = found.map(({ kind }) => kind);
    expect(kinds).toEqual(expected.length ? expect.arrayContaining(expected) : []);
  });
}

function checkTaint(images, build, log) {
  async function tainted(image, list, logFile) {
    const program = await imageReplay(image, build, 'taint');
    // Windows code reads each page of a new frame before it moves the stack pointer.
    const options = ['--error-limit=no', '--ignore-range-below-sp=999999-128'];
    return replay([tool('valgrind'), ...options, `--log-file=${logFile}`, ...program], list);
  }
  const reported = (replayed) => failing(replayed, ({ reports }) => reports > 0);

  let replayed: unknown;
  beforeAll(async () => {
    // Taint follows every secret bit, whatever its value, so one secret is enough.
    replayed = await tainted(images.shipped, shortened(experimentsOn(affordableSubjects), 1), log);
  });

  test('no branch or address depends on a secret', () => {
    expect(reported(replayed), `see ${log}`).toEqual([]);
  });

  test('the taint reaches the outputs, which are those of WebAssembly', () => {
    const withSecrets = replayed.filter(
      ({ operation, calls: [{ status, outputs }] }) =>
        operation !== Operation.PreparePublic && !status && Buffer.concat(outputs).some(Boolean),
    );
    expect(failing(withSecrets, ({ tainted }) => !tainted)).toEqual([]);
    expect(disagreeing(replayed)).toEqual([]);
  });

  test('planted branches, addresses, lengths and callees are caught', async () => {
    const faults = ['branch', 'address', 'length', 'callee'];
    const list = await plantedExperiments('none', ...faults);
    const labels = reported(await tainted(images.planted, list, `${log}.planted`));
    expect(faultsIn(labels)).toEqual(faults);
    expect(labels.filter((label) => label.endsWith('precomputed'))).toEqual(
      expect.arrayContaining(
        ['key generation', 'encapsulation to a key, imported', 'decapsulation of 0s'].map(
          (label) => `branch, ${label}, precomputed`,
        ),
      ),
    );
  });
}

function checkResidue(images, build, title) {
  const painted = async (image, list, disabled) =>
    replay(await imageReplay(image, build, 'stack', disabled), list);
  const planted = async (fault, disabled) =>
    painted(images.planted, await plantedExperiments(fault), disabled);
  const tooDeep = (replayed) => failing(replayed, ({ depth, bound }) => depth > bound);
  const inRegisters = (replayed) => failing(replayed, ({ registers }) => registers > 0);

  const list = isEmulated(build) ? smallSubjects : subjects;
  let replayed: unknown;
  beforeAll(async () => {
    replayed = await painted(images.shipped, shortened(experimentsOn(list), 3));
  });

  test('no call goes deeper than the wipe', () => {
    const uses = list.map((subject) => {
      const seen = replayed.flatMap((one) =>
        one.subject === subject && !one.batch ? one.observations[0] : [],
      );
      return { subject, used: Math.max(...seen.map(({ depth }) => depth)), bound: seen[0].bound };
    });
    reportStackUse(title, uses);
    expect(tooDeep(replayed)).toEqual([]);
  });

  test('the stack after a call is the same for every secret', () => {
    expect(varying(replayed, 'stack')).toEqual([]);
    expect(disagreeing(replayed)).toEqual([]);
  });

  test('every vector register is zero after a call', () => {
    expect(inRegisters(replayed)).toEqual([]);
  });

  test('the stand-in passes while it commits no fault', async () => {
    const seen = await planted('none');
    expect([...tooDeep(seen), ...varying(seen, 'stack')]).toEqual([]);
  });

  test('a planted call that goes too deep fails both checks of the stack', async () => {
    const seen = await planted('deep stack');
    expect(tooDeep(seen)).toContain('deep stack, key generation');
    expect(varying(seen, 'stack')).toContain('deep stack, key generation');
  });

  test('a planted batch that goes too deep fails both too', async () => {
    const seen = await painted(
      images.planted,
      inBatches(await plantedExperiments('deep stack'), 2),
    );
    expect(tooDeep(seen)).toContain('deep stack, encapsulation to a key, in a batch of 2');
    expect(varying(seen, 'stack')).toContain('deep stack, encapsulation to a key, in a batch of 2');
  });

  test('a call that fills all registers leaves none set, unless the wipe is cut out', async () => {
    expect(inRegisters(await planted('full registers'))).toEqual([]);
    const [{ observations }] = await planted('full registers', 'wipe_stack');
    // Where there are 32 registers, more than the first 16 could hold.
    const registerBytes = isEmulated(build) ? 16 : 32;
    const fewest = build === 'avx2' ? 0 : 16 * registerBytes;
    expect(observations[0].registers).toBeGreaterThan(fewest);
  });
}

describe.each(TARGET_NAMES)('the committed addon for %s', (target) => {
  const images = {};
  beforeAll(async () => {
    images.shipped = await loadImage(target);
    images.planted = await loadImage(target, PLANTED_SOURCES);
  });

  for (const build of TARGETS[target].builds) {
    const title = `${target} ${build}`;
    describeBuild(`${title}, traced`, build, () => checkTraces(images, build));
    describeBuild(`${title}, on a painted stack`, build, () => checkResidue(images, build, title));
    if (build === 'avx2') {
      const log = fromRoot(`build/evidence/valgrind-${target}.log`);
      describe(`${title}, under valgrind`, () => checkTaint(images, build, log));
    }
  }
});
