// Runs the IndexedDB recipe as the manual prints it, and passphrases on a browser's own WebCrypto.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { decryptSecretKey, encryptSecretKey } from 'lattice-kem/keys';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { encrypted, hex, PASSPHRASE, sample } from '../keys/samples.js';
import { haveChromium, launchChromium } from '../support/chromium.js';

const [, recipe] = /```ts\n(.*?)```/s.exec(readFileSync(fromRoot('docs/recipes/keys.md'), 'utf8'));

describe.skipIf(!haveChromium)('in Chromium', () => {
  let server;
  let browser;

  beforeAll(async () => {
    const contents = `${recipe} export { loadKem }; export * from 'lattice-kem/keys';`;
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: fromRoot() },
      bundle: true,
      globalName: 'app',
      write: false,
    });
    server = createServer((_request, response) => {
      response.setHeader('content-type', 'text/html; charset=utf-8');
      response.end(`<script>${outputFiles[0].text}</script>`);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    browser = await launchChromium();
  });

  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  async function openPage(context) {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return page;
  }

  test('the recipe makes one key for all who race, and has it after a reload', async () => {
    const context = await browser.newContext();
    const tabs = [await openPage(context), await openPage(context)];
    const race = async () =>
      (await Promise.all([app.deviceKey(), app.deviceKey()])).map((pair) => [...pair.publicKey]);
    const publicKeys = (await Promise.all(tabs.map((tab) => tab.evaluate(race)))).flat();
    expect(new Set(publicKeys.map(hex)).size).toBe(1);

    const { kem } = await sample('X-Wing');
    const { ciphertext, sharedSecret } = kem.encapsulate(Uint8Array.from(publicKeys[0]));
    await tabs[0].reload();
    const theirs = await tabs[0].evaluate(
      async (bytes) => {
        const { secretKey } = await app.deviceKey();
        return [...(await app.loadKem('X-Wing')).decapsulate(Uint8Array.from(bytes), secretKey)];
      },
      [...ciphertext],
    );
    expect(hex(theirs)).toBe(hex(sharedSecret));
  });

  test('a backup passes both ways, and a wrong passphrase is called that', async () => {
    const { kem, secretKey, seed } = await sample('X-Wing');
    const [theirs, code] = await (await openPage(browser)).evaluate(
      async ([file, passphrase]) => {
        const kem = await app.loadKem('X-Wing');
        const key = await app.decryptSecretKey(kem, file, passphrase);
        const error = await app.decryptSecretKey(kem, file, '').catch((reason) => reason);
        return [await app.encryptSecretKey(kem, key, 'änother'), error.code];
      },
      [await encryptSecretKey(kem, secretKey, PASSPHRASE), PASSPHRASE],
    );
    expect(hex((await decryptSecretKey(kem, theirs, 'änother')).export())).toBe(hex(seed));
    expect(code).toBe('ERR_WRONG_PASSPHRASE');
  });

  test('AES-192, which it lacks, is named', async () => {
    const file = hex(encrypted(Buffer.alloc(1))).replace('0304012a', '03040116');
    const message = await (await openPage(browser)).evaluate(
      async (text) =>
        app
          .decryptSecretKey(await app.loadKem('X-Wing'), text, 'a')
          .catch((error) => error.message),
      Buffer.from(file, 'hex').toString('base64'),
    );
    expect(message).toContain('This runtime refused AES-192-CBC');
  });
});
