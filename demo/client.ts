// `npm run client`: the page's plain exchange, in a terminal.

import { parseArgs } from 'node:util';
import type { KemName } from 'lattice-kem';
import { WebSocket } from 'ws';
import { BACKENDS } from '../src/base/types.js';
import { type Agreement, runExchange } from './common/exchange-client.js';
import { families } from './common/families.js';
import { formatBytes, formatFingerprint, formatTime } from './common/format.js';
import { kemLoader, OPENING_SCHEME } from './common/kems.js';
import { EXCHANGE_PATH, LARGEST_EXCHANGE_MESSAGE } from './common/protocol.js';
import { DEFAULT_PORT, LOOPBACK, readBackend, readPort, runCommand } from './options.js';

const USAGE = `Usage: npm run client -- [options]
  --scheme <name>   Scheme to use (default: ${OPENING_SCHEME})
  --port <number>   The server's port (default: PORT, or ${DEFAULT_PORT})
  --backend <name>  ${BACKENDS.join(', ')} (default: the fastest that works)
  --list            List the schemes`;

function listSchemes(): string {
  return families
    .flatMap(({ label, members }) => [
      label,
      ...members.map(({ name, status }) => `  ${name.padEnd(28)}${status}`),
    ])
    .join('\n');
}

function describe({ kem, publicKey, ciphertext, server, ...client }: Agreement): string {
  return `${kem.name} (${kem.status})

  server  key pair     ${formatTime(server.generateMs)} on ${server.backend}
    --->  public key   ${formatBytes(publicKey.length)}
  client  encapsulate  ${formatTime(client.encapsulateMs)} on ${kem.backend}
    <---  ciphertext   ${formatBytes(ciphertext.length)}
  server  decapsulate  ${formatTime(server.decapsulateMs)} on ${server.backend}

Key agreed: both sides proved that they hold the secret. Fingerprint ${formatFingerprint(client.fingerprint)}.
This exchange is unauthenticated: it does not show who the other side is.`;
}

runCommand(async () => {
  const { values } = parseArgs({
    options: {
      scheme: { type: 'string' },
      port: { type: 'string' },
      backend: { type: 'string' },
      list: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(USAGE);
  if (values.list) return console.log(listSchemes());

  const url = `ws://${LOOPBACK}:${readPort(values.port, 1)}${EXCHANGE_PATH}`;
  const load = kemLoader(readBackend(values.backend));
  const kem = await load((values.scheme ?? OPENING_SCHEME) as KemName);
  const socket = new WebSocket(url, { maxPayload: LARGEST_EXCHANGE_MESSAGE });
  let socketError: Error | undefined;
  socket.on('error', (error) => {
    socketError ??= error;
  });
  try {
    console.log(describe(await runExchange(socket, kem)));
  } catch (error) {
    const message = socketError
      ? `Could not talk to ${url} (${socketError.message}). Is \`npm start\` running on that port?`
      : `No key was agreed. ${(error as Error).message}`;
    socket.terminate();
    throw new Error(message);
  }
});
