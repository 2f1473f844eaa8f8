import { type Browser, chromium } from 'playwright-core';
import { findOnPath } from './process.js';

/** No GPU, and none of the services that reach the network unasked. */
export const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
];

/** The program named by `CHROMIUM`, or else a Chromium on PATH. */
export function findChromium(): string | undefined {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  return process.env.CHROMIUM ?? names.map(findOnPath).find(Boolean);
}

export function launchChromium(extraArguments: readonly string[] = []): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Put Chromium on PATH, or name it in CHROMIUM.');
  return chromium.launch({ executablePath, args: [...QUIET_FLAGS, ...extraArguments] });
}
