import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { haveChromium, launchChromium } from '../support/chromium.js';

const recipe = readFileSync(fromRoot('docs/recipes/encryption.md'), 'utf8');
const firstBlock = (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(recipe)[1];

/** The recipe's page, with its script bundled in place. */
async function buildPage() {
  const html = firstBlock('html');
  const [, contents] = /<script type="module">(.*)<\/script>/s.exec(html);
  const stdin = { contents, resolveDir: fromRoot() };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
  return html.replace(contents, () => outputFiles[0].text);
}

/** From inside the package, where its name resolves. */
async function importServer() {
  mkdirSync(fromRoot('build'), { recursive: true });
  const folder = mkdtempSync(fromRoot('build/recipe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'server.mjs'), firstBlock('js'));
  return (await import(join(folder, 'server.mjs'))).server;
}

test.skipIf(!haveChromium)(
  'the recipe’s form is sealed in Chromium and opened in Node',
  async () => {
    const [html, server] = await Promise.all([buildPage(), importServer()]);
    const site = createServer((request, response) => {
      if (request.url !== '/') return server.emit('request', request, response);
      return response.setHeader('content-type', 'text/html; charset=utf-8').end(html);
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => site.close().closeAllConnections());
    const home = `http://127.0.0.1:${site.address().port}`;
    const browser = await launchChromium();
    onTestFinished(() => browser.close());

    const page = await browser.newPage();
    await page.goto(home);
    await page.fill('input', '<b>Zoë & co</b>');
    await page.fill('textarea', 'confidential');
    const [request] = await Promise.all([page.waitForRequest('**/contact'), page.click('button')]);
    expect(await page.textContent('output:not(:empty)')).toBe('Thank you, <b>Zoë & co</b>.');
    expect(page.url()).toBe(`${home}/`);

    const body = request.postDataBuffer();
    expect(body.includes('confidential')).toBe(false);
    const statusOf = async (bytes) =>
      (await fetch(`${home}/contact`, { method: 'POST', body: bytes })).status;
    expect(await statusOf(body)).toBe(200);
    expect(await statusOf(body.subarray(0, -1))).toBe(400);
    expect(await statusOf(new Uint8Array(100_001))).toBe(413);
  },
);
