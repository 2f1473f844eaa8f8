import { rmSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { kernelSources } from '../../scripts/lib/addon.js';
import { TARGETS } from '../../scripts/lib/addon-targets.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';
import { batchExperiments } from './support/batches.js';
import { describeBuild } from './support/builds.js';
import { experiments, shortened } from './support/experiments.js';
import { buildFuzzer } from './support/fuzzer.js';
import { hashExperiments } from './support/hashes.js';
import { PLANTED_SOURCES, plantedExperiments, plantedSubject } from './support/planted.js';
import { disagreeing, replay } from './support/replay.js';
import { sanitizedReplay } from './support/sanitized.js';
import { affordableSubjects, isSlow, smallSubjects } from './support/subjects.js';

for (const vectors of ['portable', ...TARGETS['linux-x64'].builds]) {
  describeBuild(`the ${vectors} kernels, sanitized and asserting ranges`, vectors, () => {
    let real: string[];
    let planted: string[];

    beforeAll(async () => {
      real = await sanitizedReplay(vectors, kernelSources());
      planted = await sanitizedReplay(vectors, PLANTED_SOURCES);
    });

    test.each(affordableSubjects)(
      '$name runs clean, and agrees with WebAssembly',
      async (subject) => {
        const all = experiments(subject);
        expect(disagreeing(await replay(real, isSlow(subject) ? shortened(all, 1) : all))).toEqual(
          [],
        );
      },
    );

    test('batches run clean, and agree with single calls in WebAssembly', async () => {
      expect(disagreeing(await replay(real, batchExperiments()))).toEqual([]);
    });

    test('the hashes and ciphers run clean, and agree with WebAssembly', async () => {
      expect(disagreeing(await replay(real, hashExperiments('hpke')))).toEqual([]);
    });

    test('the stand-in passes while it commits no fault', async () => {
      expect(disagreeing(await replay(planted, await plantedExperiments('none')))).toEqual([]);
    });

    test.each([
      ['overread', /AddressSanitizer: use-after-poison/],
      ['dirty slack', /nothing but zeros/],
      ['table write', /an unchanged table/],
      ['signed overflow', /signed integer overflow/],
      ['out of range', /AddressSanitizer: ILL/],
    ])('a planted %s is caught', async (fault, report) => {
      await expect(replay(planted, await plantedExperiments(fault))).rejects.toThrow(report);
    });
  });
}

describe('the differential fuzzer', () => {
  async function fuzz(name, kernels, subjects, runs) {
    rmSync(fromRoot('build/evidence', name), { recursive: true, force: true });
    const { program, args, env } = await buildFuzzer(name, kernels, subjects);
    return run(program, [...args, '-seed=1', `-runs=${runs}`], env);
  }

  test('finds no difference between the backends in a short run', async () => {
    await expect(fuzz('short', kernelSources(), smallSubjects, 2000)).resolves.toBe('');
  });

  test('finds a planted difference that its first inputs miss', async () => {
    const attempt = (runs) =>
      fuzz('planted', PLANTED_SOURCES, [plantedSubject('divergence')], runs);
    await expect(attempt(0)).resolves.toBe('');
    await expect(attempt(1_000_000)).rejects.toThrow(/the same bytes from all backends/);
  });
});
