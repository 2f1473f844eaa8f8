// known-answers.json holds each scheme's rounds and digest. They come from the authors' programs or
// independent libraries, and from a separate slow model for the formats that are this project's own.
import { loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { describe, expect, test } from 'vitest';
import knownAnswers from '../support/known-answers.json';
import { testedBackends } from '../support/requirements.js';
import { roundInputs, transcriptDigest } from '../support/transcript.js';

test('every scheme has a known answer, and every known answer a scheme', () => {
  expect(schemes.map(({ name }) => name).sort()).toEqual(Object.keys(knownAnswers).sort());
});

describe.each(testedBackends())('%s', (backend) => {
  test.each(Object.keys(knownAnswers))('%s gives its known digest', async (name) => {
    const [rounds, digest] = knownAnswers[name];
    const kem = await loadKem(name, { backend, allowInsecure: true });
    expect(kem.backend).toBe(backend);
    expect(await transcriptDigest(kem, encapsulateWithCoins, roundInputs(kem, rounds))).toBe(
      digest,
    );
  });
});
