// Safari's engine, as WebKitGTK has it. browsers.test.ts runs every entry point in it too.
import { schemes } from 'lattice-kem';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openInWebKit } from '../../scripts/lib/webkit.js';
import { demoForThisTest } from '../demo/support.js';
import knownAnswers from '../support/known-answers.json';
import { roundInputs, transcriptDigest } from '../support/transcript.js';
import { byAddress, haveWebKit, postedBy, projectWithTarball, serveFolder } from './support.js';

const project = projectWithTarball();

describe.runIf(haveWebKit())('WebKit', () => {
  test('gives every known digest on both modules, in a page and a worker', async () => {
    const cases = schemes.map((scheme) => [
      scheme.name,
      roundInputs(scheme, knownAnswers[scheme.name][0]),
    ]);
    const program = `import { loadKem } from 'lattice-kem';
      import { encapsulateWithCoins } from 'lattice-kem/hazmat';
      export async function exercise() {
        const digests = {};
        for (const [name, inputs] of ${JSON.stringify(cases)}) {
          for (const backend of ['wasm-simd', 'wasm']) {
            const kem = await loadKem(name, { backend, allowInsecure: true });
            digests[name] ??= [];
            digests[name].push(await (${transcriptDigest})(kem, encapsulateWithCoins, inputs));
          }
        }
        return digests;
      }`;
    project.write('exercise.mjs', byAddress(program));
    const digests = Object.fromEntries(
      Object.entries(knownAnswers).map(([name, [, digest]]) => [name, [digest, digest]]),
    );
    const site = await serveFolder(project.folder);
    expect(await postedBy(openInWebKit, site)).toEqual({ page: digests, worker: digests });
  });

  test("runs the demo's exchange", async () => {
    const demo = await demoForThisTest();
    const window = await openInWebKit(demo.url);
    onTestFinished(() => window.close());
    await expect.poll(() => demo.log.join(), { timeout: 120_000 }).toMatch(/key agreed/);
  });
});
