// One end of the connections: the server, or the client that loads it. Any error ends the process.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { type AddressInfo, createConnection } from 'node:net';
import { setImmediate as nextTask } from 'node:timers/promises';
import { connect, createSecureContext, type TLSSocket } from 'node:tls';
import { installTlsGroups } from 'lattice-kem/tls';
import type { Certificate } from '../channel/certificate.js';

const host = '127.0.0.1';
const CONNECTIONS_AT_ONCE = 8;
const groups = ['X25519', ...installTlsGroups({ research: true }).map(({ name }) => name)];

/** Each offers one group, so a connection that succeeds has used it. */
const contexts = new Map(groups.map((name) => [name, createSecureContext({ ecdhCurve: name })]));

function dial(port: number, group: string, socket = createConnection(port, host)): TLSSocket {
  socket.setNoDelay();
  // The server is our own, and the client is there only to load it.
  return connect({ socket, secureContext: contexts.get(group), rejectUnauthorized: false });
}

/** Fetches a page over a new connection, and gives the milliseconds until its first byte. */
async function fetchPage(port: number, group: string, pageBytes: number): Promise<number> {
  const start = performance.now();
  let [firstByte, received] = [0, 0];
  const socket = dial(port, group).on('data', (chunk: Buffer) => {
    firstByte ||= performance.now();
    received += chunk.length;
  });
  socket.write(`GET /${pageBytes} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
  await once(socket, 'close');
  if (received <= pageBytes) throw new Error(`A page of ${pageBytes} bytes ended at ${received}.`);
  return firstByte - start;
}

const actions = {
  async serve(certificate: Certificate, longestPage: number): Promise<number> {
    const page = Buffer.alloc(longestPage, 'a');
    const options = { ...certificate, ecdhCurve: groups.join(':') };
    const server = createServer(options, ({ url = '' }, response) =>
      response.end(page.subarray(0, Number(url.slice(1)))),
    );
    await once(server.listen(0, host), 'listening');
    return (server.address() as AddressInfo).port;
  },

  /** Makes `count` connections, several at once, over each group in turn. Gives the milliseconds. */
  async load(port: number, names: string[], pageBytes: number, count: number): Promise<number> {
    const start = performance.now();
    let made = 0;
    async function keepFetching(): Promise<void> {
      while (made < count) await fetchPage(port, names[made++ % names.length] as string, pageBytes);
    }
    await Promise.all(Array.from({ length: CONNECTIONS_AT_ONCE }, keepFetching));
    return performance.now() - start;
  },

  /** Makes one connection at a time, and sums their times from opening to the first byte. */
  async connectionTime(port: number, group: string, count: number): Promise<number> {
    let total = 0;
    for (let made = 0; made < count; made++) total += await fetchPage(port, group, 1);
    return total;
  },

  /** Both directions, up to the client's Finished. The server's session tickets come after that. */
  async handshakeBytes(port: number, group: string): Promise<number> {
    const wire = createConnection(port, host);
    const socket = dial(port, group, wire);
    await once(socket, 'secureConnect');
    const received = wire.bytesRead;
    await nextTask();
    const sent = wire.bytesWritten;
    await once(socket.end().resume(), 'close');
    return sent + received;
  },

  processorMs(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },

  async residentBytes(): Promise<number> {
    // A socket's memory outside the heap is freed only after the collection that finds it dead.
    for (let pass = 0; pass < 3; pass++) {
      globalThis.gc?.();
      await nextTask();
    }
    return process.memoryUsage.rss();
  },
};
export type Actions = typeof actions;

process.on('message', async ([name, args]: [keyof Actions, unknown[]]) => {
  process.send?.([await Reflect.apply(actions[name], actions, args)]);
});
process.on('disconnect', () => process.exit());
