// Compare, Exchange and Seal must never show something that is stale, hidden or out of place.
import { describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { demoInChromium, freezable, isInSight } from './browser.js';

describe.skipIf(!haveChromium)('what the page shows in Chromium', () => {
  const { demo, visit } = demoInChromium();
  const phone = { viewport: { width: 390, height: 700 }, hasTouch: true };
  const boxes = (page, selector) =>
    page.$$eval(selector, (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  async function compare(query, options) {
    const visitor = await visit(`${demo.url}#compare?${query}`, options);
    await visitor.announced('Analysis complete');
    await visitor.page.locator('#chart').scrollIntoViewIfNeeded();
    return visitor;
  }

  test('a zoom with nothing picked shows a mark, and a pick keeps its ring', async () => {
    const { page } = await compare('family=ml-kem&family=frodokem&zoom=4', { hasTouch: true });
    expect(await page.locator('#chart .mark').count()).toBeGreaterThan(0);
    await page.getByLabel('Zoom').fill('0');
    const [first, second] = await boxes(page, '#chart .mark');
    await page.mouse.click(first.x + 7, first.y + 7);
    const ringed = () => page.textContent('#chart .highlight');
    expect(await ringed()).toBe('ML-KEM-512');

    await page.mouse.move(second.x + 7, second.y + 7);
    expect(await ringed()).not.toBe('ML-KEM-512');
    await page.getByLabel('Zoom').hover();
    expect(await ringed()).toBe('ML-KEM-512');

    // A finger that lands on another mark and then scrolls has picked nothing.
    const touch = { pointerType: 'touch', clientX: second.x + 7, clientY: second.y + 7 };
    for (const type of ['pointerdown', 'pointermove', 'pointercancel']) {
      await page.dispatchEvent('#chart', type, touch);
    }
    expect(await ringed()).toBe('ML-KEM-512');
    await page.reload();
    await expect.poll(ringed).toBe('ML-KEM-512');
  });

  test('no label covers a mark or another label, or leaves the chart', async () => {
    const { page } = await compare('family=ml-kem&family=hybrid&family=frodokem&family=frodo');
    expect(await page.locator('#chart .landmark').allTextContents()).toContain('X-Wing');
    for (const [width, fontSize] of [
      [1280, '100%'],
      [320, '100%'],
      [390, '200%'],
    ]) {
      await page.evaluate(`document.documentElement.style.fontSize = '${fontSize}'`);
      await page.setViewportSize({ width, height: 800 });
      await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))');
      const [labels, marks] = [
        await boxes(page, '#chart .landmark'),
        await boxes(page, '#chart .mark'),
      ];
      for (const label of labels) {
        expect([...marks, ...labels].filter((it) => it !== label && overlap(it, label))).toEqual(
          [],
        );
      }
      const outside = await page.$eval(
        '#chart',
        (chart, steps) => {
          const { left, right } = chart.getBoundingClientRect();
          return Array.from({ length: steps }).flatMap(() => {
            chart.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
            return [...chart.querySelectorAll('text')]
              .filter((it) => {
                const box = it.getBoundingClientRect();
                return box.left < left - 1 || box.right > right + 1;
              })
              .map((it) => it.textContent);
          });
        },
        marks.length,
      );
      expect(outside).toEqual([]);
    }
  });

  test('a new order starts at the top, and the count of measured rows follows the filter', async () => {
    const { page, announced, press } = await compare('family=ml-kem');
    await press('Measure on this device');
    await announced('Measured 3 of 3');
    await page.getByRole('checkbox', { name: 'FrodoKEM' }).check();
    await announced('Measured 3 of 15');
    const scrolled = (to) =>
      page.$eval(
        '.figures',
        (it, top) => {
          if (top) it.scrollTop = top;
          return it.scrollTop;
        },
        to,
      );
    expect(await scrolled(50)).toBe(50);
    await press('Bytes');
    expect(await scrolled()).toBe(0);
  });

  test('a hung server shows the new scheme at once, and is noticed by Exchange and Compare', async () => {
    const proxy = await freezable(demo);
    const { page, announced } = await visit(proxy.url);
    await announced('Key agreed');
    await page.clock.install();
    proxy.freeze();
    await page.selectOption('#scheme', 'ML-KEM-512');
    await page.selectOption('#scheme', 'ML-KEM-768');
    expect(await page.textContent('#public-key-size')).toBe('1,184 bytes');
    expect(await page.textContent('#exchange-status')).toContain('ML-KEM-768');
    await page.click('#compare-tab');
    await announced('Analysing…');
    await page.clock.fastForward(11_000);
    await announced(/The comparison stopped.*npm start/);
    await page.click('#exchange-tab');
    await announced('Connection lost');
  });

  test('the address takes names as loadKem does, and says what it does not know', async () => {
    const { page, announced } = await visit(`${demo.url}#exchange?scheme=ml-kem-768`);
    await announced(/Key agreed.*ML-KEM-768/);
    await page.goto(`${demo.url}#Exchange?scheme=xwing`);
    await announced(/Key agreed.*X-Wing/);
    expect(await page.isVisible('#address-notice')).toBe(false);
    for (const [address, word] of [
      ['compare?family=ml-kem&family=rsa', 'rsa'],
      ['nowhere', 'nowhere'],
      ['exchange?scheme=%3Cb%3EKyber', '<b>Kyber'],
    ]) {
      await page.goto(`${demo.url}#${address}`);
      await announced(`The address names “${word}”`);
    }
    await page.selectOption('#scheme', 'JarJar');
    expect(await page.isVisible('#address-notice')).toBe(false);
  });

  test('on a phone, a sealed note lies under the form and its verdict', async () => {
    const { page, announced, press } = await visit(`${demo.url}#seal`, phone);
    await press('Seal and send');
    await announced('Opened by the server');
    const tops = await Promise.all(
      ['#seal-form', '#seal-status', '#sealed'].map(async (id) => (await boxes(page, id))[0].top),
    );
    expect(tops).toEqual(tops.toSorted((a, b) => a - b));
    expect(await isInSight(page.locator('#seal-status'))).toBe(true);
  });
});
