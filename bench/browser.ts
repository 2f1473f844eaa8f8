// The benchmark of bench/exchange.ts, run in Chromium and in Firefox.
import { findChromium, launchChromium } from '../scripts/lib/chromium.js';
import { findFirefox, openInFirefox } from '../scripts/lib/firefox.js';
import { versionText } from '../scripts/lib/process.js';
import { bundlePage } from './browser/bundle.js';
import type { Job } from './browser/page.js';
import { servePage } from './browser/server.js';
import { environment, print, runCommand, writeJson } from './lib/command.js';
import { type Run, startRun } from './lib/run-log.js';
import { selectSchemes } from './lib/selection.js';

const USAGE = `npm run bench:browser -- [chromium|firefox] [filter...] [options]
  filter         a scheme's name, a part of some names, or "all"; the default is "headline"`;

/** A page that reports nothing for this long, beyond its time for one scheme, is given up. */
const PATIENCE_SECONDS = 300;

interface Window {
  readonly exited: Promise<unknown>;
  close(): Promise<void>;
}

interface Browser {
  readonly name: string;
  readonly program: string | undefined;
  open(url: string): Promise<Window>;
}

async function openInChromium(url: string): Promise<Window> {
  const browser = await launchChromium();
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

const BROWSERS: readonly Browser[] = [
  { name: 'Chromium', program: findChromium(), open: openInChromium },
  { name: 'Firefox', program: findFirefox(), open: openInFirefox },
];

async function runIn(browser: Browser, version: string, job: Job): Promise<Run> {
  const log = startRun(environment(`${browser.name} ${version}`), job.schemes);
  const scripts = await bundlePage();
  let finish: (failure?: string) => void = () => {};
  const finished = new Promise<string | undefined>((resolve) => {
    finish = resolve;
  });
  const patienceMs = (PATIENCE_SECONDS + (job.seconds ?? 0)) * 1000;
  const silence = setTimeout(finish, patienceMs, 'The page stopped reporting.').unref();

  const server = await servePage(scripts, job, (message) => {
    silence.refresh();
    if (message.kind === 'result') log.add(message.result);
    else if (message.kind === 'notice') log.notice(message.text);
    else finish(message.kind === 'failure' ? message.text : undefined);
  });
  let window: Window | undefined;
  try {
    window = await browser.open(server.url);
    const failure = await Promise.race([finished, window.exited.then(() => 'It ended early.')]);
    if (failure !== undefined) throw new Error(`${browser.name}: ${failure}`);
    return log.finish();
  } finally {
    await window?.close();
    server.close();
  }
}

await runCommand(USAGE, async ({ filters, seconds, json }) => {
  const names = (word: string, { name }: Browser): boolean =>
    word.toLowerCase() === name.toLowerCase();
  const chosen = BROWSERS.filter((browser) => filters.some((word) => names(word, browser)));
  const rest = filters.filter((word) => !chosen.some((browser) => names(word, browser)));
  const job = { schemes: selectSchemes(rest.length > 0 ? rest : ['headline']), seconds };

  const runs: Run[] = [];
  for (const browser of chosen.length > 0 ? chosen : BROWSERS) {
    if (!browser.program) {
      print(`Note: ${browser.name} is left out: it is not on PATH.`);
      continue;
    }
    const version = /\d+(\.\d+)+/.exec(versionText(browser.program))?.[0] ?? '(unknown version)';
    runs.push(await runIn(browser, version, job));
    writeJson(json, runs);
  }
  if (runs.length === 0)
    throw new Error('Put a browser on PATH, or name it in CHROMIUM or FIREFOX.');
});
