// Runs in the browser. It fetches its job from the server that served it, and posts results back.
import type { KemName } from 'lattice-kem';
import { portablePeers } from '../lib/peers.js';
import { measureScheme, type SchemeResult } from '../lib/suite.js';
import { loadRustPeers } from '../rust-peers/load.js';
import type { Message } from './server.js';

export interface Job {
  readonly schemes: readonly KemName[];
  readonly seconds: number | undefined;
}

const endpoint = `${location.pathname}/job`;

async function post(message: Message<SchemeResult>): Promise<void> {
  await fetch(endpoint, { method: 'POST', body: JSON.stringify(message) });
}

try {
  if (!crossOriginIsolated) throw new Error('The page is not isolated, so its clock is coarse.');
  const { schemes, seconds }: Job = await (await fetch(endpoint)).json();
  const peers = portablePeers(loadRustPeers());
  for (const scheme of schemes) {
    const notices: string[] = [];
    const result = await measureScheme(scheme, {
      backends: ['wasm-simd', 'wasm'],
      peers,
      seconds,
      notice: (text) => notices.push(text),
    });
    for (const text of notices) await post({ kind: 'notice', text });
    await post({ kind: 'result', result });
  }
  await post({ kind: 'done' });
} catch (error) {
  await post({ kind: 'failure', text: String(error) });
}
