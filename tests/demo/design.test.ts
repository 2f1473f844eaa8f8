import { analyze } from 'lattice-kem/analysis';
import { describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { demoInChromium } from './browser.js';

const RUN = 'Run and count failures';

/** Lets a test keep the page's jobs from its worker, to act while the page says "Analysing…". */
function holdableWorker() {
  const { postMessage } = Worker.prototype;
  let held: (() => void)[] | undefined;
  globalThis.tasks = [];
  globalThis.hold = () => {
    held = [];
  };
  globalThis.release = () => {
    for (const send of held) send();
    held = undefined;
  };
  Worker.prototype.postMessage = function (job) {
    globalThis.tasks.push(job.task);
    const send = () => postMessage.call(this, job);
    if (held) held.push(send);
    else send();
  };
}

describe.skipIf(!haveChromium)('the Design view in Chromium', () => {
  const { demo, visit } = demoInChromium();

  async function design(query, options?) {
    const visitor = await visit(`${demo.url}#design?${query}`, options);
    const { page } = visitor;
    const settled = () => page.locator('#design-status:not([data-state=busy])').waitFor();
    await settled();
    await page.evaluate(holdableWorker);
    return {
      ...visitor,
      settled,
      status: () => page.textContent('#design-status'),
      tile: (title) =>
        page.locator('#design-figures div', { hasText: title }).locator('b').textContent(),
      marks: () =>
        page.$$eval('#design-chart .mark', (all) => all.map((it) => it.classList[1]).sort()),
      marked: () => page.$$eval('[aria-invalid=true]', (all) => all.map(({ name }) => name)),
      async type(label, text) {
        await page.getByLabel(label).fill(text);
        await page.keyboard.press('Enter');
      },
    };
  }

  test('figures follow the numbers, and a count meets its prediction', async () => {
    const { page, problems, announced, press, type, status, marks } = await design('');
    const set = { kind: 'ring', n: 512, q: 1601, etaSecret: 8, etaError: 10, t: 8 };
    await type('Modulus q', '1,601');
    await type('Error noise', '10');
    await page.reload();
    await announced('Analysed');
    const { sizes, quantumBits, failure } = analyze(set);
    const bytes = (sizes.publicKey + sizes.ciphertext).toLocaleString('en-US');
    expect(await page.textContent('#design-figures')).toMatch(
      new RegExp(`${bytes} bytes from 2,016 bytes.*${Math.floor(quantumBits)} bits from 101`),
    );
    expect(await marks()).toEqual(['start', 'yours']);

    await press(RUN);
    await announced(/Counted.* of 2,000 exchanges failed/);
    const result = await status();
    const [, counted, predicted] = result.match(/(\d+) of.*about (\d+)/).map(Number);
    expect(predicted).toBe(Math.round(2000 * 2 ** failure.saddlepoint.log2));
    expect(Math.abs(counted - predicted)).toBeLessThan(8 * Math.sqrt(predicted));

    // Neither of these changes the set.
    await page.getByLabel('Exchanges to run').selectOption('1000000');
    await type('Modulus q', '1 601');
    expect(await status()).toBe(result);

    await press(RUN);
    await page.locator('#design-count:not(:empty)').waitFor();
    await press('Stop');
    await announced(/Counted.* of (?!1,000,000)/);
    expect(problems).toEqual([]);
  });

  test('an unchanged set has the figures of its name, and weights are read as typed', async () => {
    const { page, settled, tile, type } = await design('start=Frodo-Challenge');
    for (const name of ['FrodoKEM-640-AES', 'AKCN-E8-512-Q12289-E-CPA', 'Frodo-Challenge']) {
      await page.getByLabel('Start from').selectOption(name);
      await settled();
      const { sizes, quantumBits, classicalBits, log2Failure } = analyze(name);
      const titles = ['Size', 'Quantum', 'Classical', 'Failure bound'];
      expect((await Promise.all(titles.map(tile))).map((text) => text.normalize('NFKC'))).toEqual([
        `${(sizes.publicKey + sizes.ciphertext).toLocaleString('en-US')} bytes`,
        `${Math.floor(quantumBits)} bits`,
        `${Math.floor(classicalBits)} bits`,
        `≤ 2−${Math.floor(-log2Failure)}`,
      ]);
    }
    await type('Weights', '22,528, 15,616, 5,120, 767');
    await settled();
    expect(await page.inputValue('#design-noise')).toBe('22528, 15616, 5120, 767');
    expect(await tile('Quantum')).toBe('77 bits');
  });

  test('a bad number is named by its label and marked, and no old set passes for it', async () => {
    const view = await design('start=AKCN-E8, weakened&n=%3Cb%3Ex');
    const { page, settled, status, tile, type, marks, marked } = view;
    expect(await status()).toMatch(/cannot be analysed “Dimension n” must be an integer.*"<b>x"/);
    expect([await marked(), await marks()]).toEqual([['n'], ['start']]);

    await type('Dimension n', '512');
    await type(/^Noise η/, '9');
    await settled();
    expect(await status()).toMatch(/cannot run “Noise η” must be 1 to 6, 8, 10.*got 9/);
    expect(await page.getAttribute('#design-status', 'data-state')).toBe('warning');
    expect(await page.getAttribute('#design-run', 'aria-disabled')).toBe('true');
    expect([await marked(), await marks()]).toEqual([['eta'], ['start', 'yours']]);
    // The start, whose noise is wider, fails 3.5% of the time.
    expect(await tile('Expected to fail')).toMatch(/^≈ 0\.\d+%$/);

    await type('Bits kept of u', '');
    await settled();
    expect(await status()).toMatch(/“Bits kept of u” must be .* but is empty/);
    expect([await marked(), await marks()]).toEqual([['du'], ['start', 'tried']]);
    expect(await tile('Size')).toBe('–');
  });

  test('what happens during an analysis is not lost, and leaves nothing behind', async () => {
    const { page, announced, press, settled, status, type, marks } = await design(
      'start=Frodo, weakened&trials=1000000',
    );
    await page.evaluate('hold()');
    await type('Dimension n', '48');
    await press(RUN);
    await press('Stop');
    await page.evaluate('release()');
    await announced('Analysed');
    expect(await page.evaluate('tasks')).not.toContain('count');

    // A press that ends an edit runs the new set, even while the old one is being counted.
    await press(RUN);
    await page.locator('#design-count:not(:empty)').waitFor();
    await page.getByLabel('Exchanges to run').selectOption('100');
    await page.getByLabel('Dimension n').fill('32');
    await page.getByRole('button', { name: RUN }).click({ force: true });
    await announced(/Counted.* of 100 exchanges/);

    await page.evaluate('hold()');
    for (const name of ['Frodo-Challenge', 'Frodo-Classical']) {
      await page.getByLabel('Start from').selectOption(name);
    }
    expect(await marks()).toEqual([]);
    await page.evaluate('release()');
    await settled();
    expect([await status(), await marks()]).toEqual([
      expect.stringMatching(/^Analysed/),
      ['start'],
    ]);
  });

  test('on a phone, Run stays where it is after any edit, and no label leaves the screen', async () => {
    const phone = { viewport: { width: 390, height: 700 }, hasTouch: true };
    const { page, settled, type } = await design('start=AKCN-E8-512-Q12289-S-CPA', phone);
    const run = page.locator('#design-run');
    await run.evaluate((button) => button.scrollIntoView({ block: 'end' }));
    const place = await run.boundingBox();
    for (const q of ['x', '1603', '3329']) {
      await type('Modulus q', q);
      expect(await run.boundingBox()).toEqual(place);
      await settled();
      expect(await run.boundingBox()).toEqual(place);
    }
    const labels = await page.$$eval('#design-chart .landmark', (all) =>
      all.map((it) => it.getBoundingClientRect().toJSON()),
    );
    expect(labels.map(({ left, right }) => left >= 0 && right <= 390)).toEqual([true, true]);
    expect(await page.textContent('#design-form')).toMatch(
      /NewHope-USENIX and JarJar are not offered/,
    );
  });
});
