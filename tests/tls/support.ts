import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { onTestFinished } from 'vitest';
import { makeCertificate } from '../../bench/channel/certificate.js';
import { runnableBuilds } from '../../scripts/lib/addon-builds.js';
import { findOnPath } from '../../scripts/lib/process.js';
import { have } from '../support/requirements.js';
import { plainMessages } from './wire.js';

export const host = '127.0.0.1';

export const haveTls = have(
  'openssl, and a processor that runs the addon',
  findOnPath('openssl') && runnableBuilds().length,
);

/** From OpenSSL 3.5, the provider leaves the ML-KEM groups to the host. */
export const hostHasMlKem =
  process.versions.openssl.localeCompare('3.5', 'en', { numeric: true }) > 0;

export const certificate = haveTls ? await makeCertificate(host) : undefined;

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(server: net.Server): Promise<number> {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, host), 'listening');
  return server.address().port;
}

/** A TLS server that says hello to each client. */
export async function serve(ecdhCurve: string, options = {}) {
  const server = tls.createServer({ ...certificate, ecdhCurve, ...options }, (socket) =>
    socket.on('error', () => {}).end('hello'),
  );
  return { server, port: await listen(server) };
}

export function connect(port: number, ecdhCurve?: string, options = {}): tls.TLSSocket {
  const socket = tls.connect({ host, port, ca: certificate.cert, ecdhCurve, ...options });
  onTestFinished(() => void socket.destroy());
  return socket;
}

export const greeting = (...args: Parameters<typeof connect>) => text(connect(...args));

/** Relays connections to a port. `hellos` gives those that each side sent on the first of them. */
export async function tap(target: number) {
  const connections = [];
  const relay = net.createServer({ allowHalfOpen: true }, (client) => {
    const server = net.connect({ port: target, host, allowHalfOpen: true });
    const seen = { client: [], server: [] };
    connections.push(seen);
    client.on('data', (chunk) => seen.client.push(chunk)).on('close', () => server.destroy());
    server.on('data', (chunk) => seen.server.push(chunk)).on('error', () => client.destroy());
    client.pipe(server).pipe(client);
  });
  return {
    port: await listen(relay),
    hellos: (side: 'client' | 'server') => plainMessages(Buffer.concat(connections[0][side])),
  };
}
