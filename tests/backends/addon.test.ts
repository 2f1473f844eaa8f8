import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addonArtifact } from '../../scripts/lib/addon.js';
import { importOnBuild, NATIVE_BACKEND } from '../../scripts/lib/addon-builds.js';
import { BUILDS, TARGET_NAMES, TARGETS } from '../../scripts/lib/addon-targets.js';
import { isUpToDate } from '../../scripts/lib/artifacts.js';
import knownAnswers from '../support/known-answers.json';
import { testedBuilds } from '../support/requirements.js';
import { roundInputs, transcriptDigest } from '../support/transcript.js';

test.each(TARGET_NAMES)('the addon for %s is as new as its sources', (target) => {
  const artifact = addonArtifact(target);
  expect(isUpToDate(artifact), 'run `npm run build:addon`').toBe(true);
  expect(isUpToDate({ ...artifact, settings: [...artifact.settings, '-O3'] })).toBe(false);
});

const isLinuxX64 = process.platform === 'linux' && process.arch === 'x64';

test.runIf(isLinuxX64 && !process.env.LATTICE_KEM_BUILD)(
  'the addon offers each build whose instructions Linux reports, fastest first',
  () => {
    const reported = readFileSync('/proc/cpuinfo', 'utf8').split(/\s+/);
    const isReported = (flag) => reported.includes(flag.slice(2).replace(/^bmi$/, 'bmi1'));
    const expected = TARGETS['linux-x64'].builds.filter((build) =>
      BUILDS[build].every((flag) => flag.includes('=') || isReported(flag)),
    );
    expect(testedBuilds()).toEqual(expected);
  },
);

test.runIf(isLinuxX64)('forcing a build that cannot run is an error', async () => {
  await expect(importOnBuild('neon', 'lattice-kem')).rejects.toThrow('a build named neon');
});

// Every other test runs the fastest build.
describe.each(testedBuilds().slice(1))('the %s build', async (build) => {
  const [{ loadKem }, hazmat] = await importOnBuild(build, 'lattice-kem', 'lattice-kem/hazmat');

  test.each(Object.keys(knownAnswers))('%s gives its known digest', async (name) => {
    const [rounds, digest] = knownAnswers[name];
    const kem = await loadKem(name, { allowInsecure: true });
    const inputs = roundInputs(kem, rounds);
    expect(kem.backend).toBe(NATIVE_BACKEND);
    expect(await transcriptDigest(kem, hazmat.encapsulateWithCoins, inputs)).toBe(digest);
  });
});
