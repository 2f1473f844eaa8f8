import { once } from 'node:events';
import { loadKem } from 'lattice-kem';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { runExchange } from '../../demo/common/exchange-client.js';
import { startServer } from '../../demo/server/server.js';

/** Starts a demo server on a free port, and keeps what it logs. */
export async function startDemo(options = {}) {
  const log: string[] = [];
  const server = await startServer({ port: 0, log: (line) => log.push(line), ...options });
  return { ...server, log };
}

export async function demoForThisTest(options = {}) {
  const demo = await startDemo(options);
  onTestFinished(demo.close);
  return demo;
}

export function dial(demo, path, options = {}) {
  return new WebSocket(`ws://127.0.0.1:${demo.port}${path}`, options);
}

/** An open socket, with a promise of how it closes. */
export async function openPeer(demo, path, options = {}) {
  const socket = dial(demo, path, options);
  await once(socket, 'open');
  const closed = once(socket, 'close').then(([code, reason]) => ({ code, reason: String(reason) }));
  return { socket, closed };
}

export async function exchange(demo, scheme = 'NewHope-512-CPA') {
  const kem = await loadKem(scheme, { allowInsecure: true });
  return runExchange(dial(demo, '/exchange'), kem);
}
