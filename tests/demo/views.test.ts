import { analyze } from 'lattice-kem/analysis';
import { describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { demoInChromium, isInSight } from './browser.js';

describe.skipIf(!haveChromium)('the views in Chromium', () => {
  const { demo, visit } = demoInChromium();
  const phone = { viewport: { width: 390, height: 700 } };
  const compare = (...families) =>
    `${demo.url}#compare?${families.map((id) => `family=${id}`).join('&')}`;
  const rowOf = (page, name) =>
    page.locator('#figures tr', { has: page.getByRole('rowheader', { name, exact: true }) });
  const times = (page) => page.locator('#figures tbody td:first-of-type').allTextContents();

  test('Back, reload and links restore a scheme with its badges and its caution', async () => {
    const { page, announced } = await visit(demo.url);
    await page.selectOption('#scheme', 'Frodo-Challenge');
    for (const comeBack of [
      () => page.goto(`${demo.url}icon.svg`).then(() => page.goBack()),
      () => page.reload(),
      () => page.click('#seal-tab').then(() => page.click('#exchange-tab')),
    ]) {
      await comeBack();
      await announced(/Key agreed.*Frodo-Challenge/);
      expect(page.url()).toBe(`${demo.url}#exchange?scheme=Frodo-Challenge`);
      expect(await page.inputValue('#scheme')).toBe('Frodo-Challenge');
      expect(await page.textContent('#scheme-facts')).toMatch(/^insecure.*Meant to be broken.*KDF/);
    }
    await page.goto(`${demo.url}#exchange?scheme=%3Cb%3E`);
    await announced(/Key agreed.*NewHope-USENIX/);
  });

  test("Compare keeps its choices, and quotes the decoder's bound and the cautions", async () => {
    const { page, problems, announced, press } = await visit(compare('hybrid', 'frodo'));
    await page.getByRole('radio', { name: 'Classical' }).check();
    await press('Bytes');
    await page.reload();
    await announced('Analysis complete');
    expect(await page.textContent('#chart')).toContain('classical security');
    expect(await page.textContent('#figures tbody th')).toBe('X-Wing');
    expect(await page.locator('#figures tbody tr').count()).toBe(8);
    expect(await rowOf(page, 'X25519MLKEM768').textContent()).toContain('only inside TLS');
    expect(await rowOf(page, 'Frodo-Classical').textContent()).toContain('advise against');

    await page.goto(compare('newhope'));
    const { failure, log2Failure } = analyze('NewHope-512-CPA');
    const [bound, model] = [failure.decoder.log2, log2Failure].map((log2) => Math.floor(-log2));
    expect(bound).not.toBe(model);
    const cell = rowOf(page, 'NewHope-512-CPA').locator('[data-title="Failure rate"]');
    const figure = async () => (await cell.textContent()).normalize('NFKC');
    await expect.poll(figure, { timeout: 120_000 }).toBe(`≤ 2−${bound}`);
    expect(problems).toEqual([]);
  });

  test('the chart has a 128-bit line, and zooms on both axes', async () => {
    const { page, announced } = await visit(compare('ml-kem'));
    await announced('Analysis complete');
    expect(await page.textContent('#chart .goal')).toBe('128 bits');
    async function spans() {
      const labels = await page.locator('#chart .grid text').allTextContents();
      return [/^\d+$/, /^[\d.]+ kB$/].map((pattern) => {
        const ticks = labels.filter((label) => pattern.test(label)).map(Number.parseFloat);
        return ticks.at(-1) - ticks[0];
      });
    }
    const before = await spans();
    await page.press('#chart', 'ArrowRight');
    await page.getByLabel('Zoom').fill('3');
    await page.reload();
    await announced('Analysis complete');
    for (const [axis, span] of (await spans()).entries()) {
      expect(span).toBeGreaterThan(0);
      expect(span).toBeLessThan(before[axis] / 4);
    }
    expect(await page.locator('#chart .landmark').allTextContents()).toEqual(['ML-KEM-512']);
  });

  test.each(['100%', '200%'])('nothing is cut off on a phone with text at %s', async (size) => {
    const { page, announced } = await visit(compare('ml-kem', 'frodokem'), phone);
    await page.evaluate(`document.documentElement.style.fontSize = '${size}'`);
    await announced('Analysis complete');
    const outside = (selector) =>
      page.$$eval(selector, (elements) =>
        elements
          .filter(
            (it) => it.getBoundingClientRect().right > 390 || it.scrollWidth > it.clientWidth + 1,
          )
          .map((it) => it.textContent),
      );
    expect(await outside('.tabs a, .figures, #figures :is(td, th)')).toEqual([]);
    for (const view of ['compare', 'design', 'seal', 'chat', 'exchange']) {
      await page.click(`#${view}-tab`);
      await page.locator(`#${view}-status[data-state=good]`).waitFor();
      expect(await page.evaluate('document.documentElement.scrollWidth'), view).toBe(390);
    }
  });

  test('Measure keeps results, counts right after Stop, and skips rows that get hidden', async () => {
    const { page, announced, press } = await visit(compare('ml-kem', 'frodokem'));
    await announced('Analysis complete');
    const click = (...selectors) =>
      page.evaluate((all) => {
        for (const selector of all) document.querySelector(selector).click();
      }, selectors);
    const measured = async () => (await times(page)).filter((time) => time !== '–').length;

    await click('#measure', '#measure-stop');
    await announced('Measured 1 of 15');
    expect(await measured()).toBe(1);

    await click('#measure', '#measure', '[value=frodokem]');
    await announced('Measured 3 of 3');
    await click('[value=frodokem]');
    expect(await measured()).toBe(3);
    await press('Measure on this device');
    expect(await measured()).toBeGreaterThanOrEqual(3);
  });

  test('an error is brought into sight', async () => {
    const { page, announced } = await visit(compare('ml-kem'), phone);
    await announced('Analysis complete');
    await page.workers()[0].evaluate('crypto.getRandomValues = undefined');
    await page.click('#measure');
    await announced('The comparison stopped');
    expect(await isInSight(page.locator('#compare-status'))).toBe(true);
  });

  test('Seal gets a note to the server, which refuses an altered one', async () => {
    const { page, problems, announced, press } = await visit(`${demo.url}#seal`);
    await page.getByRole('textbox', { name: 'Note' }).fill('é\u009b[2J\n');
    await press('Seal and send');
    await announced(/Opened by the server.*8 bytes/);
    await expect.poll(() => demo.log).toContain('Opened a note of 8 bytes: "é\ufffd[2J\\n"');
    expect(await page.textContent('#sealed-body-size')).toBe('24 bytes');
    await press('Send with one bit flipped');
    await announced('The server refused the note');
    await page.getByRole('textbox', { name: 'Note' }).fill('x'.repeat(2001));
    await press('Seal and send');
    await announced(/Too long.*2,001 bytes/);
    expect(problems).toEqual([]);
  });
});
