import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { Browser, JSHandle } from 'playwright-core';
import { afterAll, beforeAll, describe } from 'vitest';
import { haveChromium, launchChromium } from '../../support/chromium.js';
import { describeWebCrypto } from './exchanges.js';

describe.skipIf(!haveChromium)("Chromium's WebCrypto", () => {
  let server: Server;
  let browser: Browser;
  let side: JSHandle;

  beforeAll(async () => {
    // WebCrypto needs a secure context, which a page from the loopback address is.
    const script = readFileSync(new URL('webcrypto-side.mjs', import.meta.url));
    server = createServer((request, response) => {
      const isScript = request.url === '/side.mjs';
      response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
      response.end(isScript ? script : '<!doctype html>');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    browser = await launchChromium();
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    side = await page.evaluateHandle("import('/side.mjs')");
  });

  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  const call = (...request) =>
    side.evaluate((module, [operation, ...args]) => module[operation](...args), request);
  describeWebCrypto(call, ['ML-KEM-768', 'ML-KEM-1024']);
});
