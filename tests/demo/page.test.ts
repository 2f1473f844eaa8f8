import { schemes } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { demoInChromium } from './browser.js';
import { demoForThisTest } from './support.js';

describe.skipIf(!haveChromium)('the page in Chromium', () => {
  const { demo, visit } = demoInChromium();

  test('opens on an agreed NewHope key, and agrees again on a scheme picked by keyboard', async () => {
    const { page, problems, announced } = await visit(demo.url);
    await announced(/Key agreed.*NewHope-USENIX /);
    const fingerprint = await page.textContent('#browser-fingerprint code');
    expect(demo.log).toContain(`NewHope-USENIX key agreed, fingerprint ${fingerprint}.`);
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
    const { page, problems, announced, press } = await visit(first.url);
    await announced('Key agreed');
    await first.close();
    await page.selectOption('#scheme', 'ML-KEM-768');
    await announced(/Connection lost.*npm start/);
    expect(await page.textContent('#browser-fingerprint code')).toBe('–');

    await demoForThisTest({ port: first.port });
    await press('Try again');
    await announced(/Key agreed.*ML-KEM-768/);
    expect(problems).toEqual([expect.stringContaining('ERR_CONNECTION_REFUSED')]);
  });

  test('chats between two pages, keeps markup as text, and shows tampering', async () => {
    const { page, problems, announced, press } = await visit(`${demo.url}#chat`);
    const other = await visit(`${demo.url}#chat`);
    await Promise.all([announced('Channel open'), other.page.getByText('You are Guest').waitFor()]);
    expect(await page.textContent('#protocol-name')).toBe('Noise_pqNK_XWing_AESGCM_SHA256');
    expect(await page.textContent('#wire')).toMatch(/Handshake 1.*2,352 bytes.*Handshake 2.*1,136/);

    const markup = '<img src=x onerror="window.ran = true"><b>bold</b> &amp;';
    await page.getByLabel('Message', { exact: true }).fill(markup);
    await page.keyboard.press('Enter');
    await page.getByText('You · passed on to 1 other').waitFor();
    for (const reader of [page, other.page]) {
      expect(await reader.textContent('#messages p')).toBe(markup);
      expect(await reader.locator('#messages :is(img, b)').count()).toBe(0);
    }

    await press('Tamper with a byte');
    await announced(/Tampering detected.*ERR_AUTHENTICATION_FAILED/);
    expect(await page.locator('#wire mark').count()).toBe(1);
    expect(await page.getByText('Passed on to').count()).toBe(1);
    expect(await page.isDisabled('#tamper')).toBe(true);

    // Focus has moved to the button that reconnects, and then returns to the text field.
    await page.keyboard.press('Enter');
    await announced('Channel open');
    await page.keyboard.type('back\n');
    await other.page.getByText('back', { exact: true }).waitFor();
    expect([...problems, ...other.problems]).toEqual([]);
  });

  test('the chat explains a lost connection, and a server with another key', async () => {
    const first = await demoForThisTest();
    const { announced, press } = await visit(`${first.url}#chat`);
    await announced('Channel open');
    await first.close();
    await announced('Connection lost');

    await demoForThisTest({ port: first.port });
    await press('Reconnect');
    await announced('did not prove the pinned key');
    await press('Reload the page');
    await announced('Channel open');
  });

  test('charts the analysis and measures in a worker, on a narrow screen', async () => {
    const phone = { viewport: { width: 360, height: 720 }, colorScheme: 'dark' };
    const { page, problems, announced, press } = await visit(demo.url, phone);
    const expectToFit = async () =>
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await announced('Key agreed');
    await expectToFit();
    await page.getByRole('link', { name: 'Chat', exact: true }).press('Enter');
    await announced('Channel open');
    await expectToFit();

    await page.getByRole('link', { name: 'Compare' }).press('Enter');
    for (const name of ['AKCN-E8', 'NewHope', 'Frodo', 'FrodoKEM', 'Hybrid']) {
      await page.getByRole('checkbox', { name, exact: true }).press('Space');
    }
    await announced('Analysis complete');
    expect(await page.locator('#chart .mark').count()).toBe(3);
    await page.press('#chart', 'ArrowRight');
    const bits = Math.floor(analyze('ML-KEM-512').quantumBits);
    await announced(`ML-KEM-512 (standard): 1,568 bytes, ${bits} bits of quantum security.`);

    await press('Measure on this device');
    await announced('Measured 3 of 3 on wasm-simd');
    const times = await page.locator('#figures tbody td:first-of-type').allTextContents();
    expect(times).toEqual(Array(3).fill(expect.stringMatching(/^[\d.]+ [µm]s$/)));
    await press('Bytes');
    await press('Bytes');
    expect(await page.textContent('#figures tbody th')).toBe('ML-KEM-1024');
    expect(page.workers()).toHaveLength(1);
    await expectToFit();
    expect(problems).toEqual([]);
  });
});
