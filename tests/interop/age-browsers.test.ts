import { build } from 'esbuild';
import { decrypt, encrypt } from 'lattice-kem/age';
import { describe, expect, test } from 'vitest';
import { BROWSERS, runInBrowser } from '../../scripts/lib/pages.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findWebKit, openInWebKit } from '../../scripts/lib/webkit.js';
import { CHUNK, person, same } from '../age/support.js';
import { seededBytes } from '../support/random.js';
import { have } from '../support/requirements.js';

const { identity, recipient } = person('alice');
const plaintext = seededBytes('contents', 3 * CHUNK + 1);
const armored = new TextDecoder().decode(await encrypt(recipient, plaintext, { armor: true }));
const PAGE = './tests/interop/age-page.mjs';

const contents = `import { relay } from '${PAGE}';
  onmessage = async ({ data }) => postMessage(await relay(data).catch(String));`;
const stdin = { contents, resolveDir: fromRoot() };
const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
const scripts = new Map([['/worker.js', outputFiles[0].contents]]);

for (const browser of [
  ...BROWSERS,
  { name: 'WebKit', program: findWebKit(), open: openInWebKit },
]) {
  describe.skipIf(!have(browser.name, browser.program))(browser.name, () => {
    test('a file passes through every call, in a page and a worker, with SIMD and without', async () => {
      const body = `
        const { relay, relayInWorker } = await import('${PAGE}');
        const request = ${JSON.stringify({ identity, recipient, armored })};
        const scalar = { ...request, backend: 'wasm' };
        return [await relay(request), await relay(scalar), await relayInWorker(request)];`;
      const results = await runInBrowser(browser, body, { scripts });
      expect(results).toMatchObject(Array(3).fill({ cut: 'refused' }));
      for (const result of results) {
        expect(same(await decrypt(identity, result.armored), plaintext)).toBe(true);
      }
    });
  });
}
