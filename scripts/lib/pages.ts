// Runs a piece of this repository in a browser's page, for tests and benchmarks.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { json } from 'node:stream/consumers';
import { type BuildOptions, build } from 'esbuild';
import { findChromium, launchChromium } from './chromium.js';
import { findFirefox, openInFirefox } from './firefox.js';
import { root } from './paths.js';

export interface Browser {
  readonly name: string;
  readonly program: string | undefined;
  open(url: string): Promise<{ readonly exited: Promise<unknown>; close(): Promise<void> }>;
}

export async function openInChromium(url: string, flags?: string[]): ReturnType<Browser['open']> {
  const browser = await launchChromium(flags);
  try {
    const page = await browser.newPage();
    const exited = new Promise((resolve) => page.once('crash', resolve).once('close', resolve));
    await page.goto(url, { waitUntil: 'commit' });
    return { exited, close: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

export const BROWSERS: readonly Browser[] = [
  { name: 'Chromium', program: findChromium(), open: openInChromium },
  { name: 'Firefox', program: findFirefox(), open: openInFirefox },
];

export interface PageOptions {
  readonly bundling?: BuildOptions;
  /** Further scripts that the page may ask for, by their path on the server. */
  readonly scripts?: ReadonlyMap<string, Uint8Array>;
  /** Receives what the page passes to `report`. */
  onReport?(report: unknown): void;
}

/** A page that reports nothing for this long is given up. */
const PATIENCE_MS = 600_000;

/** Browsers give their finest clock only to a page that is isolated from other origins. */
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const PAGE = '<!doctype html><title>Page</title><script type="module" src="/page.js"></script>';

async function bundle(body: string, options?: BuildOptions): Promise<Map<string, Uint8Array>> {
  const contents = `
    let posted;
    const post = (message) => {
      const body = JSON.stringify(message);
      posted = Promise.resolve(posted).then(() => fetch(location.pathname, { method: 'POST', body }));
    };
    const report = (report) => post({ report });
    (async () => { ${body} })().then(
      (result) => post({ result }),
      (error) => post({ failure: String(error) }),
    );`;
  const { outputFiles = [] } = await build({
    ...options,
    stdin: { contents, resolveDir: root },
    entryNames: 'page',
    outdir: 'out',
    format: 'esm',
    bundle: true,
    splitting: true,
    write: false,
    logLevel: 'error',
  });
  return new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));
}

/**
 * Runs the body of an asynchronous function in a page, and gives what it returns, as JSON. The body
 * imports from the repository's root, and may call `report` on the way.
 */
export async function runInBrowser<Result>(
  browser: Browser,
  body: string,
  { bundling, scripts, onReport }: PageOptions = {},
): Promise<Result> {
  const bundled = await bundle(body, bundling);
  let finish: (outcome: { result?: Result; failure?: string }) => void = () => {};
  const finished = new Promise<Parameters<typeof finish>[0]>((resolve) => {
    finish = resolve;
  });
  const silence = setTimeout(() => finish({ failure: 'The page stopped reporting.' }), PATIENCE_MS);

  // No other page can guess this path and post to it.
  const home = `/${randomUUID()}`;
  const server = createServer(async (request, response) => {
    const send = (type: string, content: string | Uint8Array) =>
      response
        .writeHead(200, { ...ISOLATED, 'Content-Type': `${type}; charset=utf-8` })
        .end(content);
    const script = bundled.get(request.url ?? '') ?? scripts?.get(request.url ?? '');
    if (script) return send('text/javascript', script);
    if (request.url !== home) return response.writeHead(404).end();
    if (request.method !== 'POST') return send('text/html', PAGE);
    const message = (await json(request).catch((error) => ({ failure: `${error}` }))) as object;
    silence.refresh();
    if ('report' in message) onReport?.(message.report);
    else finish(message);
    return response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  let window: Awaited<ReturnType<Browser['open']>> | undefined;
  try {
    window = await browser.open(
      `http://127.0.0.1:${(server.address() as AddressInfo).port}${home}`,
    );
    void window.exited.then(() => finish({ failure: 'It ended early.' }));
    const { result, failure } = await finished;
    if (failure !== undefined) throw new Error(`${browser.name}: ${failure}`);
    return result as Result;
  } finally {
    clearTimeout(silence);
    await window?.close();
    server.close().closeAllConnections();
  }
}

/** Calls an export of a module of this repository in a page. Its argument and result are JSON. */
export function callInBrowser<Result>(
  browser: Browser,
  module: string,
  name: string,
  argument: unknown,
): Promise<Result> {
  const call = `${name}(${JSON.stringify(argument)})`;
  return runInBrowser(browser, `return (await import('./${module}')).${call};`);
}
