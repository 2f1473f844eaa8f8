import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, inject, onTestFinished } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findWebKit } from '../../scripts/lib/webkit.js';
import { Project, userEnvironment } from '../package/project.js';
import { launchChromium } from '../support/chromium.js';
import { have } from '../support/requirements.js';

export const STRICT_POLICY = "default-src 'self'";
export const POLICY = `${STRICT_POLICY}; script-src 'self' 'wasm-unsafe-eval'`;

export const toolFile = (...parts: string[]) => fromRoot('tests/runtimes/node_modules', ...parts);
export const tool = (name: string) => toolFile('.bin', name);

/** An empty project into which the tarball and the fixtures are installed before the tests. */
export function projectWithTarball(parent?: string): Project {
  const project = new Project(parent);
  beforeAll(async () => {
    await project.installTarball(inject('tarball'));
    project.copy(fromRoot('tests/runtimes/fixtures'));
  });
  afterAll(() => project.remove());
  return project;
}

/**
 * Starts a server program for the length of one test, and waits until it prints its port, which
 * `pattern` must capture.
 */
export async function startServer(project: Project, [program, ...args], pattern: RegExp, env = {}) {
  const child = spawn(program, args, { cwd: project.folder, env: { ...userEnvironment, ...env } });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let output = '';
  const port = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (data) => {
        output += stripVTControlCharacters(String(data));
        const match = pattern.exec(output);
        if (match) resolve(match[1]);
      });
    }
    exited.then(() => reject(new Error(`${program} ended early:\n${output}`)), reject);
  });
  return { url: `http://127.0.0.1:${port}/`, output: () => output };
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };

/** Serves a folder for the length of one test. `posted` resolves to the first JSON posted to it. */
export async function serveFolder(folder: string, policy = POLICY) {
  const requested: string[] = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://127.0.0.1').pathname.replace(/\/$/, '/index.html');
    requested.push(path);
    if (request.method === 'POST') server.emit('posted', JSON.parse(await text(request)));
    const body = await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      'content-type': TYPES[extname(path)] ?? 'text/plain',
      'content-security-policy': policy,
    });
    response.end(body);
  });
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const posted = once(server, 'posted').then(([value]) => value);
  return { url: `http://127.0.0.1:${server.address().port}/`, requested, posted };
}

/** Opens a page in Chromium, and returns the JSON that it puts into its `<output>`. */
export async function outputInChromium(url: string) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const crashed = new Promise((_, reject) => page.on('pageerror', reject));
    const output = page
      .goto(url, { timeout: 120_000 })
      .then(() => page.locator('output:not(:empty)').textContent({ timeout: 120_000 }));
    return JSON.parse(await Promise.race([output, crashed]));
  } finally {
    await browser.close();
  }
}

export const haveWebKit = () => have('WebKitGTK (or MiniBrowser in WEBKIT) and xvfb', findWebKit());

/** Opens a served page in a browser that the tests cannot look into, and returns what it posts. */
export async function postedBy(open, { url, posted }) {
  const window = await open(`${url}?post`);
  onTestFinished(() => window.close());
  return Promise.race([posted, window.exited.then(() => 'The browser ended early')]);
}

/** With no bundler, a script imports the files by address. An import map would not reach a worker. */
export function byAddress(source: string): string {
  const address = (_, entry = 'index') => `'/node_modules/lattice-kem/dist/web/${entry}.js'`;
  return source.replace(/'lattice-kem(?:\/([\w-]+))?'/g, address);
}
