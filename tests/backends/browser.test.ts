import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { schemes } from 'lattice-kem';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { haveChromium, launchChromium } from '../support/chromium.js';
import knownAnswers from '../support/known-answers.json';
import { roundInputs, transcriptDigest } from '../support/transcript.js';

const PAGE = `<script type="module">
  import { loadKem } from '/dist/web/index.js';
  import { encapsulateWithCoins } from '/dist/web/hazmat.js';
  Object.assign(window, { loadKem, encapsulateWithCoins, transcriptDigest: ${transcriptDigest} });
</script>`;

describe.skipIf(!haveChromium)('in Chromium', () => {
  const server = createServer(async (request, response) => {
    const script = /^\/dist\/\w+\/[\w.-]+\.js$/.test(request.url);
    response.setHeader('content-type', script ? 'text/javascript' : 'text/html');
    response.end(script ? await readFile(fromRoot(request.url)) : PAGE);
  });
  let browser;
  let page;

  beforeAll(async () => {
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    browser = await launchChromium();
    page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
  });

  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  test.each(schemes)('$name gives its known digest on both backends', async (scheme) => {
    const [rounds, digest] = knownAnswers[scheme.name];
    const digests = await page.evaluate(
      async (json) => {
        const [name, inputs] = JSON.parse(json);
        const results = {};
        for (const backend of ['wasm-simd', 'wasm']) {
          const kem = await window.loadKem(name, { backend, allowInsecure: true });
          results[kem.backend] = await window.transcriptDigest(
            kem,
            window.encapsulateWithCoins,
            inputs,
          );
        }
        return results;
      },
      JSON.stringify([scheme.name, roundInputs(scheme, rounds)]),
    );
    expect(digests).toEqual({ 'wasm-simd': digest, wasm: digest });
  });

  test('a key refuses JSON, cloning, IndexedDB and messages, and still works', async () => {
    const outcomes = await page.evaluate(async () => {
      const kem = await window.loadKem('X-Wing');
      const { publicKey, secretKey } = kem.generateKeyPair();
      const request = indexedDB.open('keys');
      request.onupgradeneeded = () => request.result.createObjectStore('keys');
      await new Promise((resolve) => request.addEventListener('success', resolve));
      const ways = [
        JSON.stringify,
        structuredClone,
        (value) =>
          request.result.transaction('keys', 'readwrite').objectStore('keys').put(value, 1),
        (value) => new MessageChannel().port1.postMessage(value),
        (value) => window.postMessage(value),
      ];
      const attempts = (key) =>
        ways.map((way) => {
          try {
            way({ key });
            return 'stored';
          } catch (error) {
            return error.name;
          }
        });
      const keys = [secretKey, kem.importPublicKey(publicKey)];
      return [...keys.map(attempts), ...keys.map((key) => attempts(key.export()))];
    });
    const refused = ['KemError', ...Array(4).fill('DataCloneError')];
    const stored = Array(5).fill('stored');
    expect(outcomes).toEqual([refused, refused, stored, stored]);
  });

  test('SIMD is the default, and naming the addon is an error', async () => {
    const results = await page.evaluate(async () => [
      (await window.loadKem('JarJar')).backend,
      await window.loadKem('JarJar', { backend: 'native-avx2' }).catch((error) => error.code),
    ]);
    expect(results).toEqual(['wasm-simd', 'ERR_BACKEND_UNAVAILABLE']);
  });
});
