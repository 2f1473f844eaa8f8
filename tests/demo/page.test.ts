import { schemes } from 'lattice-kem';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { haveChromium, launchChromium } from '../support/chromium.js';
import { demoForThisTest, startDemo } from './support.js';

describe.skipIf(!haveChromium)('the page in Chromium', () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  let demo: Awaited<ReturnType<typeof startDemo>>;
  beforeAll(async () => {
    [browser, demo] = await Promise.all([launchChromium(), startDemo()]);
  });
  afterAll(() => Promise.all([browser.close(), demo.close()]));

  /** Chromium reports a policy violation as a console error, so `problems` has those too. */
  async function visit(url, options = {}) {
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    page.setDefaultTimeout(120_000);
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') problems.push(message.text());
    });
    await page.goto(url);
    const announced = (text) => page.getByRole('status').filter({ hasText: text }).waitFor();
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    return { page, problems, announced, press };
  }

  test('opens on an agreed NewHope key, and agrees again on a scheme picked by keyboard', async () => {
    const { page, problems, announced } = await visit(demo.url);
    await announced(/Key agreed.*NewHope-USENIX /);
    const fingerprint = await page.textContent('#browser-fingerprint code');
    expect(demo.log).toContain(`Agreed on a NewHope-USENIX key, fingerprint ${fingerprint}.`);
    expect(await page.textContent('#server-fingerprint code')).toBe(fingerprint);
    expect(await page.textContent('#browser-backend')).toBe('wasm-simd');
    expect(await page.textContent('#server-backend')).toBe(demo.backend);
    expect(await page.textContent('#public-key-size')).toBe('1,824 bytes');
    expect(await page.textContent('#ciphertext-size')).toBe('2,048 bytes');
    expect(await page.textContent('#decapsulate-time')).toMatch(/^[\d.]+ [µm]s$/);
    expect(await page.getByText('This plain exchange is unauthenticated').isVisible()).toBe(true);

    const picker = page.getByLabel('Scheme', { exact: true });
    const options = await picker.locator('optgroup option').allTextContents();
    expect(options.sort()).toEqual(schemes.map(({ name, status }) => `${name} · ${status}`).sort());
    await picker.press('ArrowDown');
    await picker.press('ArrowDown');
    await announced(/Key agreed.*JarJar/);
    expect(await page.textContent('#public-key-size')).toBe('928 bytes');
    expect(problems).toEqual([]);

    await page.addScriptTag({ content: 'window.ran = true' }).catch(() => {});
    expect(await page.evaluate('window.ran')).toBeUndefined();
    await expect.poll(() => problems.join()).toContain('Content Security Policy');
  });

  test('explains a lost connection, and agrees once the server is back', async () => {
    const first = await demoForThisTest();
    const { page, announced, press } = await visit(first.url);
    await announced('Key agreed');
    await first.close();
    await page.selectOption('#scheme', 'ML-KEM-768');
    await announced(/Connection lost.*npm start/);
    expect(await page.textContent('#browser-fingerprint code')).toBe('–');

    await demoForThisTest({ port: first.port });
    await press('Try again');
    await announced(/Key agreed.*ML-KEM-768/);
  });
});
