import { rmSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { kernelSources } from '../../scripts/lib/addon.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';
import { experiments, shortened } from './support/experiments.js';
import { buildFuzzer } from './support/fuzzer.js';
import { buildReplay, disagreeing, replay, sanitizedBuild } from './support/native.js';
import { PLANTED_SOURCES, plantedExperiments, plantedSubject } from './support/planted.js';
import { affordableSubjects, isSlow } from './support/subjects.js';

describe.each(['avx2', 'portable'])('the %s kernels, sanitized and asserting ranges', (vectors) => {
  let real: string;
  let planted: string;

  beforeAll(async () => {
    real = await buildReplay(sanitizedBuild(vectors), 'guarded', kernelSources());
    planted = await buildReplay(sanitizedBuild(vectors), 'guarded', PLANTED_SOURCES);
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

  test('the stand-in passes while it commits no fault', async () => {
    expect(disagreeing(await replay(planted, await plantedExperiments('none')))).toEqual([]);
  });

  test.each([
    ['overread', /AddressSanitizer: use-after-poison/],
    ['dirty slack', /nothing but zeros/],
    ['signed overflow', /signed integer overflow/],
    ['out of range', /AddressSanitizer: ILL/],
  ])('a planted %s is caught', async (fault, report) => {
    await expect(replay(planted, await plantedExperiments(fault))).rejects.toThrow(report);
  });
});

describe('the differential fuzzer', () => {
  async function fuzz(name, kernels, subjects, runs) {
    rmSync(fromRoot('build/evidence', name), { recursive: true, force: true });
    const { program, args, env } = await buildFuzzer(name, kernels, subjects);
    return run(program, [...args, '-seed=1', `-runs=${runs}`], env);
  }

  test('finds no difference between portable and AVX2 in a short run', async () => {
    const quick = affordableSubjects.filter((subject) => !isSlow(subject));
    const smallestSlow = affordableSubjects.filter(isSlow).slice(0, 1);
    await expect(fuzz('short', kernelSources(), [...quick, ...smallestSlow], 2000)).resolves.toBe(
      '',
    );
  });

  test('finds a planted difference that its first inputs miss', async () => {
    const attempt = (runs) =>
      fuzz('planted', PLANTED_SOURCES, [plantedSubject('divergence')], runs);
    await expect(attempt(0)).resolves.toBe('');
    await expect(attempt(1_000_000)).rejects.toThrow(/the same bytes from both backends/);
  });
});
