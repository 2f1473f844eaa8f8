import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findChromium, QUIET_FLAGS } from '../../scripts/lib/chromium.js';
import { haveChromium } from '../support/chromium.js';
import { byAddress, outputInChromium, projectWithTarball, serveFolder, tool } from './support.js';

const project = projectWithTarball();
const ADVICE = /^ERR_BACKEND_UNAVAILABLE: .*service worker or extension, import a family's entry/;
const families = { sync: 'wasm-simd', family: 'wasm-simd', combined: 'wasm-simd' };

/** A page that registers the worker at the address that `source` defines, and shows its report. */
function writePage(folder, source) {
  project.write(`${folder}/index.html`, project.read('index.html'));
  project.write(
    `${folder}/page.mjs`,
    `${source}
    navigator.serviceWorker.onmessage = ({ data }) => {
      document.querySelector('output').textContent = JSON.stringify(data);
    };
    navigator.serviceWorker
      .register(address, { type: 'module' })
      .then(({ installing }) => installing.postMessage('report'));`,
  );
}

describe.runIf(haveChromium)("a family's entry loads, and the root entry says what to do,", () => {
  test('in a service worker with no bundler', async () => {
    project.write('plain/worker.mjs', byAddress(project.read('service-worker.mjs')));
    writePage('plain', "const address = './worker.mjs';");
    const { url } = await serveFolder(project.folder);
    expect(await outputInChromium(`${url}plain/`)).toEqual({
      ...families,
      root: expect.stringMatching(ADVICE),
    });
  });

  test("in a service worker that is an entry of Vite's build", async () => {
    project.write(
      'vite.config.mjs',
      `export default { build: { outDir: 'entry', rollupOptions: {
        input: 'service-worker.mjs', output: { entryFileNames: 'worker.js' } } } };`,
    );
    await project.run(tool('vite'), ['build', '--logLevel', 'warn']);
    writePage('entry', "const address = './worker.js';");
    const { url } = await serveFolder(project.path('entry'));
    expect(await outputInChromium(url)).toEqual({
      ...families,
      root: expect.stringMatching(ADVICE),
    });
  });

  test('in the background of an extension', async () => {
    project.write('background.mjs', byAddress(project.read('service-worker.mjs')));
    const manifest = {
      manifest_version: 3,
      name: 'lattice-kem in an extension',
      version: '1',
      background: { service_worker: 'background.mjs', type: 'module' },
      content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'" },
    };
    project.write('manifest.json', JSON.stringify(manifest));
    const context = await chromium.launchPersistentContext('', {
      executablePath: findChromium(),
      ignoreDefaultArgs: ['--disable-extensions'],
      args: [...QUIET_FLAGS, `--load-extension=${project.folder}`],
    });
    onTestFinished(() => context.close());
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
    await expect.poll(() => worker.evaluate('typeof report'), { timeout: 60_000 }).toBe('function');
    expect(await worker.evaluate('report()')).toEqual({
      ...families,
      root: expect.stringMatching(ADVICE),
    });
  });
});

test.runIf(haveChromium)("every entry loads in a service worker from Vite's ?worker", async () => {
  writePage('inlined', "import address from '../service-worker.mjs?worker&url';");
  await project.run(tool('vite'), ['build', 'inlined', '--logLevel', 'warn']);
  const { url } = await serveFolder(project.path('inlined/dist'));
  expect(await outputInChromium(url)).toEqual({ ...families, root: 'wasm-simd' });
});
