import { describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { demoInChromium, freezable, isInSight } from './browser.js';
import { demoForThisTest } from './support.js';

describe.skipIf(!haveChromium)('the chat in Chromium', () => {
  const { demo, visit } = demoInChromium();

  async function join(url, options?) {
    const visitor = await visit(`${url}#chat`, options);
    await visitor.page.getByText('(you)').waitFor();
    async function say(text) {
      await visitor.page.fill('#chat-text', text);
      await visitor.page.press('#chat-text', 'Enter');
    }
    return { ...visitor, say };
  }

  test('shows who is there, and keeps a long message or a draft from everyone', async () => {
    const { url } = await demoForThisTest();
    const other = await join(url);
    const { page, say, press, announced } = await join(url, {
      viewport: { width: 390, height: 700 },
    });
    await other.page.getByText('In the room: Guest 1 (you), Guest 2').waitFor();

    await page.focus('#chat-text');
    await page.keyboard.insertText('x'.repeat(687));
    await page.keyboard.press('Enter');
    expect(await page.getByRole('alert').textContent()).toMatch(/500 characters.*by 187/);
    expect(await page.inputValue('#chat-text')).toHaveLength(687);
    await say('  ');
    expect(await page.getByRole('alert').textContent()).toBe('Type a message first.');
    await say('👍🏽'.repeat(503));
    expect(await page.getByRole('alert').textContent()).toMatch(/by 3\.$/);
    const finished = '😀'.repeat(300);
    await say(finished);
    await page.getByText('You · passed on to 1 other').waitFor();

    await page.fill('#chat-text', 'unfinished');
    await press('Tamper with a byte');
    await announced(/Tampering detected.*Byte \d+ was changed from \w\w to \w\w/);
    expect(await isInSight(page.locator('#chat-status'))).toBe(true);
    expect(await page.inputValue('#chat-text')).toBe('unfinished');
    await other.page.getByText('In the room: Guest 1 (you)', { exact: true }).waitFor();
    expect(await other.page.locator('#messages p').allTextContents()).toEqual([finished]);
  });

  test("scrolls to one's own message, and keeps it and the draft across a restart", async () => {
    const first = await demoForThisTest();
    const { page, say, press, announced } = await join(first.url);
    await say('long '.repeat(99));
    await say('more '.repeat(99));
    await expect.poll(() => page.locator('#messages p').count(), { timeout: 60_000 }).toBe(4);
    await page.$eval('#messages', (log) => log.scrollTo(0, 0));
    await say('the last word');
    expect(await isInSight(page.locator('#messages .browser p').last())).toBe(true);

    await page.fill('#chat-text', 'a draft');
    await first.close();
    await demoForThisTest({ port: first.port });
    await press('Reconnect');
    await press('Reload the page');
    await announced('Channel open');
    expect(await page.locator('#messages .browser p').last().textContent()).toBe('the last word');
    expect(await page.inputValue('#chat-text')).toBe('a draft');
  });

  test('notices a frozen server, in every view that waits for it', async () => {
    const { url, freeze } = await freezable(demo);
    const [chat, exchange, seal] = await Promise.all([join(url), visit(url), visit(`${url}#seal`)]);
    await exchange.announced('Key agreed');
    freeze();
    await chat.say('into the ice');
    const label = chat.page.locator('#messages .browser span');
    expect(await label.textContent()).toBe('You · sending…');
    await Promise.all([exchange.press('Run again'), seal.press('Seal and send')]);
    for (const { announced } of [chat, exchange, seal]) {
      await announced(/Connection lost.*stopped answering/);
    }
    expect(await label.textContent()).toBe('You · may not have been delivered');
  });

  test('lets someone type on through a drop, and keeps what could not be sent', async () => {
    const first = await demoForThisTest();
    const { page, announced } = await join(first.url);
    await page.focus('#chat-text');
    await page.keyboard.type('before');
    await first.close();
    await announced('Connection lost');
    await page.keyboard.type(' and after\n');
    expect(await page.inputValue('#chat-text')).toBe('before and after');
    expect(await page.getByRole('alert').textContent()).toContain('This was not sent');
    expect(await page.locator('#messages .browser').count()).toBe(0);
  });

  test('says that old entries were removed, also after a reload', async () => {
    const { page } = await join((await demoForThisTest()).url);
    await page.evaluate(() => {
      for (let count = 0; count < 110; count++) {
        document.querySelector('#chat-text').value = `message ${count}`;
        document.querySelector('#chat-form').requestSubmit();
      }
    });
    // With the welcome and the echoes, that makes 221 entries.
    await page.locator('#messages').getByText('21 older ones were removed').waitFor();
    expect(await page.textContent('#wire > :first-child')).toContain('older ones were removed');
    await page.reload();
    await page.locator('#messages').getByText('22 older ones were removed').waitFor();
  });

  test.each([
    ['any use', 'Object.defineProperty(window, "sessionStorage", { get: refuse })'],
    ['writing', 'Storage.prototype.setItem = refuse'],
  ])('works, and so does Seal, when storage refuses %s', async (_, setUp) => {
    const prepare = `const refuse = () => { throw new DOMException('No', 'SecurityError') }; ${setUp}`;
    const { page, say, press, problems } = await join(demo.url, { prepare });
    await page.getByText('a reload will clear the conversation').waitFor();
    await say('hello');
    await page.getByText('You · delivered').waitFor();
    await page.click('#seal-tab');
    await press('Seal and send');
    await page
      .locator('#seal-status[data-state=good]')
      .filter({ hasText: /opened/i })
      .waitFor();
    await page.reload();
    expect(problems).toEqual([]);
  });
});
