// Real sockets and their kernel buffers, behind a proxy that carries 200 kB/s each way. The tests
// mostly wait, so they run side by side.
import { once } from 'node:events';
import { createServer, connect as dial } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { accept, connect } from 'lattice-kem/channel';
import { describe, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { optionsFor, readAll } from '../channel/support.js';

vi.setConfig({ maxConcurrency: 40 });

const BYTES_PER_MS = 200;
const host = '127.0.0.1';

async function carry(from, to) {
  try {
    for await (const chunk of from.iterator({ destroyOnReturn: false })) {
      for (let at = 0; at < chunk.length; at += 20_000) {
        const piece = chunk.subarray(at, at + 20_000);
        await sleep(piece.length / BYTES_PER_MS);
        to.write(piece);
      }
    }
    to.end();
  } catch {
    to.destroy();
  }
}

async function openSlowly({ tcp, both }, onTestFinished) {
  const far = tcp ? createServer().listen(0, host) : new WebSocketServer({ host, port: 0 });
  const proxy = createServer({ allowHalfOpen: true }, (near) => {
    const onward = dial({ host, port: far.address().port, allowHalfOpen: true });
    carry(near, onward);
    carry(onward, near);
    for (const socket of [near, onward]) {
      socket.on('error', () => {});
      onTestFinished(() => void socket.destroy());
    }
  }).listen(0, host);
  await Promise.all([once(far, 'listening'), once(proxy, 'listening')]);
  const { port } = proxy.address();
  const options = optionsFor({ both });
  const channels = await Promise.all([
    connect(tcp ? dial(port, host) : new WebSocket(`ws://${host}:${port}`), options.client),
    once(far, 'connection').then(([socket]) => accept(socket, options.server)),
  ]);
  far.close();
  proxy.close();
  return channels;
}

const SETUPS = {
  ws: {},
  TCP: { tcp: true },
  'ws with keepAlive': { both: { keepAlive: 2000 } },
  'TCP with keepAlive': { tcp: true, both: { keepAlive: 2000 } },
};

describe.concurrent.each(Object.entries(SETUPS))('over %s', (_, setup) => {
  test.for([true, false])(
    '100 messages of 50 kB and a close arrive (acknowledged: %s)',
    async (acknowledges, { expect, onTestFinished }) => {
      const [client, server] = await openSlowly(setup, onTestFinished);
      let [arrived, acknowledged] = [0, 0];
      async function serve() {
        for await (const message of server) {
          arrived += message.length;
          if (acknowledges) await server.send('ack');
        }
        await server.close();
      }
      async function upload() {
        for (let sent = 0; sent < 100; sent++) await client.send(new Uint8Array(50_000));
        await client.close();
        for await (const _ of client) acknowledged++;
      }
      await Promise.all([serve(), upload()]);
      expect([arrived, acknowledged]).toEqual([5e6, acknowledges ? 100 : 0]);
    },
  );

  test('a reply of 4 MB arrives', async ({ expect, onTestFinished }) => {
    const [client, server] = await openSlowly(setup, onTestFinished);
    async function serve() {
      for await (const _ of server) {
        await server.send(new Uint8Array(4e6));
        await server.close();
      }
    }
    const serving = serve();
    await client.send('request');
    await client.close();
    const { messages, end } = await readAll(client);
    expect([messages.map(({ length }) => length), end]).toEqual([[4e6], 'closed']);
    await serving;
  });

  test('200 requests that take 20 ms each are all answered', async ({ expect, onTestFinished }) => {
    const count = 200;
    const [client, server] = await openSlowly(setup, onTestFinished);
    async function serve() {
      for await (const message of server) await sleep(20).then(() => server.send(message));
    }
    for (let sent = 0; sent < count; sent++) client.send('request');
    await Promise.all([serve(), client.close()]);
    const { messages, end } = await readAll(client);
    expect([messages.length, end]).toEqual([count, 'closed']);
  });
});
