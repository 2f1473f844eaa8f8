import { beforeAll, describe, expect, test } from 'vitest';
import { findFirefox, openInFirefox } from '../../scripts/lib/firefox.js';
import { openInWebKit } from '../../scripts/lib/webkit.js';
import { fullReport } from '../package/project.js';
import { haveChromium } from '../support/chromium.js';
import { have } from '../support/requirements.js';
import {
  byAddress,
  haveWebKit,
  outputInChromium,
  postedBy,
  projectWithTarball,
  STRICT_POLICY,
  serveFolder,
} from './support.js';

const project = projectWithTarball();

beforeAll(() => project.write('exercise.mjs', byAddress(project.read('exercise.mjs'))));

describe.each([
  ['Chromium', haveChromium, ({ url }) => outputInChromium(url)],
  [
    'Firefox',
    have('Firefox (on PATH, or named by FIREFOX)', findFirefox()),
    (site) => postedBy(openInFirefox, site),
  ],
  ['WebKit', haveWebKit(), (site) => postedBy(openInWebKit, site)],
])('%s, from a plain module script', (_, present, outputOf) => {
  test.runIf(present)("runs in a page and a worker given only 'wasm-unsafe-eval'", async () => {
    const site = await serveFolder(project.folder);
    const report = fullReport('wasm-simd');
    expect(await outputOf(site)).toEqual({ page: report, worker: report });
    expect(site.requested).toContain('/node_modules/lattice-kem/dist/wasm/ml-kem.simd.js');
    // Only lattice-kem/noble, which cannot wait for a download, fetches its modules without SIMD.
    const others = site.requested.filter((path) => !/\/(ml-kem|hybrid|nist-hybrid)\./.test(path));
    expect(others.filter((path) => /scalar|dist\/node|prebuilds/.test(path))).toEqual([]);
  });

  test.runIf(present)('says what to do when the policy blocks WebAssembly', async () => {
    const error = {
      code: 'ERR_BACKEND_UNAVAILABLE',
      message: expect.stringContaining("add 'wasm-unsafe-eval' to script-src"),
    };
    const site = await serveFolder(project.folder, STRICT_POLICY);
    expect(await outputOf(site)).toEqual({ page: error, worker: error });
  });
});
