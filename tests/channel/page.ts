import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/paths.js';
import { launchChromium } from '../support/chromium.js';

/** A page in Chromium that has run `contents`: text, so that the test runner does not rewrite it. */
export async function openPage(contents) {
  // A bundle for browsers fails to build if it meets an import of a Node built-in.
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    platform: 'browser',
    logLevel: 'error',
    write: false,
  });
  const pages = createServer((_, response) => response.end());
  await once(pages.listen(0, '127.0.0.1'), 'listening');
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${pages.address().port}/`);
  await page.evaluate(outputFiles[0].text);
  return { page, close: () => browser.close().then(() => void pages.close()) };
}
