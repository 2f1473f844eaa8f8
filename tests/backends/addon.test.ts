import { describe, expect, test } from 'vitest';
import { addonArtifact } from '../../scripts/lib/addon.js';
import { importOnBuild, NATIVE_BACKEND } from '../../scripts/lib/addon-builds.js';
import { TARGET_NAMES } from '../../scripts/lib/addon-targets.js';
import { isUpToDate } from '../../scripts/lib/artifacts.js';
import knownAnswers from '../support/known-answers.json';
import { testedBuilds } from '../support/requirements.js';
import { roundInputs, transcriptDigest } from '../support/transcript.js';

test.each(TARGET_NAMES)('the addon for %s is as new as its sources', (target) => {
  expect(isUpToDate(addonArtifact(target)), 'run `npm run build:addon`').toBe(true);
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
