import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { startDemo } from './support.js';

/** Starts a demo server and a browser for the tests of one `describe`. */
export function demoInChromium() {
  const demo = {};
  let browser;
  beforeAll(async () => {
    const started = await Promise.all([launchChromium(), startDemo()]);
    browser = started[0];
    Object.assign(demo, started[1]);
  });
  afterAll(() => Promise.all([browser.close(), demo.close()]));

  /** Chromium reports a policy violation as a console error, so `problems` has those too. */
  async function visit(url, { prepare, ...options } = {}) {
    const page = await browser.newPage(options);
    if (prepare) await page.addInitScript(prepare);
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
  return { demo, visit };
}

/** Whether the middle of an element is on the screen, and inside whatever scrolls around it. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/** A proxy in front of a demo, which passes nothing on once it is frozen. */
export async function freezable(demo) {
  const sockets = [];
  let frozen = false;
  const server = createServer((near) => {
    const far = connect(demo.port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.push(from.on('error', () => {}));
      const hostOf = (port) => `127.0.0.1:${port}`;
      from.on('data', (data) => {
        const text = data
          .toString('latin1')
          .replaceAll(hostOf(server.address().port), hostOf(demo.port));
        if (!frozen) to.write(text, 'latin1');
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const freeze = () => {
    frozen = true;
  };
  return { url: `http://127.0.0.1:${server.address().port}/`, freeze };
}
