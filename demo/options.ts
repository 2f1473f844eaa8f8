// What the two commands share: reading options, and ending with a message instead of a stack trace.

import type { Backend } from 'lattice-kem';
import { BACKENDS } from '../src/base/types.js';

export const LOOPBACK = '127.0.0.1';
export const DEFAULT_PORT = 12289;
const HIGHEST_PORT = 65535;

/** The port from `--port`, else from `PORT`, else the default. */
export function readPort(option: string | undefined, lowest: 0 | 1): number {
  const text = option ?? (process.env.PORT || String(DEFAULT_PORT));
  const port = /^\d+$/.test(text) ? Number(text) : -1;
  if (port >= lowest && port <= HIGHEST_PORT) return port;
  const source = option === undefined ? 'PORT' : '--port';
  throw new Error(
    `${source} must be a whole number from ${lowest} to ${HIGHEST_PORT}, got ${JSON.stringify(text)}.`,
  );
}

export function readBackend(option: string | undefined): Backend | undefined {
  const backend = BACKENDS.find((name) => name === option);
  if (backend || option === undefined) return backend;
  throw new Error(
    `--backend must be one of ${BACKENDS.join(', ')}, got ${JSON.stringify(option)}.`,
  );
}

export function runCommand(main: () => Promise<void>): void {
  main().catch((error: Error) => {
    // A peer's words can be part of the message, and must not steer the terminal.
    console.error(error.message.replace(/[^\P{Cc}\n]/gu, '\ufffd'));
    process.exitCode = 1;
  });
}
