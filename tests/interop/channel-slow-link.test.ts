// Real sockets and their kernel buffers, behind a proxy that carries 200 kB/s each way. The tests
// mostly wait, so they run side by side.
import { once } from 'node:events';
import { createServer, connect as dial } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import * as current from 'lattice-kem/channel';
import { describe, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { importReleased } from '../../scripts/lib/released.js';
import { drain, optionsFor } from '../channel/support.js';

vi.setConfig({ maxConcurrency: 40 });

const BYTES_PER_MS = 200;
const host = '127.0.0.1';
const released = await importReleased('channel');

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

async function openSlowly({ tcp, client, server, both }, onTestFinished) {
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
    client.connect(tcp ? dial(port, host) : new WebSocket(`ws://${host}:${port}`), options.client),
    once(far, 'connection').then(([socket]) => server.accept(socket, options.server)),
  ]);
  far.close();
  proxy.close();
  return channels;
}

const now = { client: current, server: current };
const SETUPS = {
  ws: now,
  TCP: { ...now, tcp: true },
  'ws with keepAlive': { ...now, both: { keepAlive: 2000 } },
  'TCP with flowControl': { ...now, tcp: true, both: { flowControl: true, keepAlive: 2000 } },
  'ws to a released server': { client: current, server: released },
  'ws from a released client': { client: released, server: current },
};

describe.concurrent.each(Object.entries(SETUPS))('over %s', (_, setup) => {
  // The release's own close gives up on a slow link, so it closes only once it has its replies.
  const closesEarly = setup.client === current;

  test.for(closesEarly ? [true, false] : [true])(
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
        if (closesEarly) await client.close();
        for await (const _ of client) if (++acknowledged === 100) await client.close();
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
    if (closesEarly) await client.close();
    const { messages, end } = await drain(client);
    expect([messages.map(({ length }) => length), end]).toEqual([[4e6], 'closed']);
    await serving;
  });

  // A released server cuts its loop off after a second.
  test.for(setup.server === current ? [200] : [])(
    '%i requests that take 20 ms each are all answered',
    async (count, { expect, onTestFinished }) => {
      const [client, server] = await openSlowly(setup, onTestFinished);
      async function serve() {
        for await (const message of server) await sleep(20).then(() => server.send(message));
      }
      for (let sent = 0; sent < count; sent++) client.send('request');
      await Promise.all([serve(), client.close()]);
      const { messages, end } = await drain(client);
      expect([messages.length, end]).toEqual([count, 'closed']);
    },
  );
});
