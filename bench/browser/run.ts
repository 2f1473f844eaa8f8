// Opens a page in a browser, and passes on what it reports.
import { findChromium, launchChromium } from '../../scripts/lib/chromium.js';
import { findFirefox, openInFirefox } from '../../scripts/lib/firefox.js';
import { versionText } from '../../scripts/lib/process.js';
import { type Report, servePage } from './server.js';

/** A page that reports nothing for this long, beyond the time that its job allows, is given up. */
const PATIENCE_SECONDS = 300;

interface Window {
  readonly exited: Promise<unknown>;
  close(): Promise<void>;
}

export interface Browser {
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

export const BROWSERS: readonly Browser[] = [
  { name: 'Chromium', program: findChromium(), open: openInChromium },
  { name: 'Firefox', program: findFirefox(), open: openInFirefox },
];

export function versionOf({ program }: Browser): string {
  return (program && /\d+(\.\d+)+/.exec(versionText(program))?.[0]) ?? '(unknown version)';
}

/** `seconds` is how long the job may spend on one result. */
export async function runPage<Result>(
  browser: Browser,
  scripts: ReadonlyMap<string, Uint8Array>,
  job: unknown,
  receive: (report: Report<Result>) => void,
  seconds = 0,
): Promise<void> {
  let finish: (failure?: string) => void = () => {};
  const finished = new Promise<string | undefined>((resolve) => {
    finish = resolve;
  });
  const patienceMs = (PATIENCE_SECONDS + seconds) * 1000;
  const silence = setTimeout(finish, patienceMs, 'The page stopped reporting.').unref();

  const server = await servePage<Result>(scripts, job, (message) => {
    silence.refresh();
    if (message.kind === 'result' || message.kind === 'notice') receive(message);
    else finish(message.kind === 'failure' ? message.text : undefined);
  });
  let window: Window | undefined;
  try {
    window = await browser.open(server.url);
    const failure = await Promise.race([finished, window.exited.then(() => 'It ended early.')]);
    if (failure !== undefined) throw new Error(`${browser.name}: ${failure}`);
  } finally {
    await window?.close();
    server.close();
  }
}
