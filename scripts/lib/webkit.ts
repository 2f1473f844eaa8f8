// Playwright drives only its own patched WebKit. WebKitGTK's small browser is opened on a page
// instead, in a virtual display, and the page reports back to the server that it came from.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BrowserWindow } from './firefox.js';
import { findOnPath } from './process.js';

const DEBIAN_PATH = '/usr/lib/x86_64-linux-gnu/webkit2gtk-4.1/MiniBrowser';

/** The program named by `WEBKIT`, or else Debian's, if there is a display to run it in. */
export function findWebKit(): string | undefined {
  const program = process.env.WEBKIT ?? DEBIAN_PATH;
  return existsSync(program) && findOnPath('xvfb-run') ? program : undefined;
}

/** Opens `url`, which must be on 127.0.0.1, in a WebKit with a fresh profile. */
export async function openInWebKit(url: string): Promise<BrowserWindow> {
  const program = findWebKit();
  if (!program) throw new Error('Install WebKitGTK and xvfb, or name MiniBrowser in WEBKIT.');
  const home = await mkdtemp(join(tmpdir(), 'lattice-kem-webkit-'));
  const child = spawn('xvfb-run', ['--auto-servernum', program, url], {
    stdio: 'ignore',
    // In a process group of its own, so that the display ends with it.
    detached: true,
    env: { ...process.env, HOME: home, TMPDIR: home },
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit').then(() => undefined);
  return {
    exited,
    async close() {
      if (child.exitCode === null) process.kill(-(child.pid as number));
      await exited;
      await rm(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
