import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex, PassThrough } from 'node:stream';
import { accept, connect } from 'lattice-kem/channel';
import { describe, expect, test, vi } from 'vitest';
import { netPair, portPair, streamPair, wsPair } from './sockets.js';
import {
  echo,
  kem,
  nextMessage,
  open,
  optionsFor,
  outcomes,
  PATTERNS,
  readAll,
  start,
} from './support.js';

const LOST = 'ERR_CONNECTION_LOST';

function pipePair() {
  const [up, down] = [new PassThrough(), new PassThrough()];
  return {
    client: Duplex.from({ readable: down, writable: up }),
    server: Duplex.from({ readable: up, writable: down }),
  };
}

const PAIRS = {
  ws: wsPair,
  TCP: () => netPair(),
  'a Unix socket': () => netPair(join(tmpdir(), `${randomUUID()}.sock`)),
  'a Duplex in memory': pipePair,
  'a MessagePort': portPair,
  'Web Streams': () => streamPair(),
};

describe.each(Object.entries(PAIRS))('over %s', (_, pair) => {
  test('messages are echoed', async () => {
    for (const pattern of PATTERNS) {
      const { client, server } = await open({ pattern }, await pair());
      const large = randomBytes(pattern === 'pqNK' ? 3 << 20 : 70_000);
      const serving = echo(server).then(server.close);
      for (const message of ['text', large, '']) client.send(message);
      await Promise.all([client.close(), serving]);
      const { messages, end } = await readAll(client);
      expect([messages[0], large.equals(messages[1]), messages[2]]).toEqual(['text', true, '']);
      expect(end).toBe('closed');
    }
  });

  test("an abort makes the peer's loop throw, and is no refusal", async () => {
    const { client, server } = await open({}, await pair());
    client.send('half an upload');
    await nextMessage(server);
    const reason = new Error('the disk failed');
    client.abort(reason);
    await expect(client.close()).rejects.toMatchObject({ code: 'ERR_ABORTED', cause: reason });
    await expect(nextMessage(server)).rejects.toMatchObject({ code: LOST, refused: false });
  });

  const never = () => new Promise(() => {});
  test.each([
    ['a stale pin', true, { client: { peerPublicKey: kem.generateKeyPair().publicKey } }],
    ['an allow-list', true, { pattern: 'pqXX', server: { verifyPeer: () => false } }],
    [
      'a broken database',
      false,
      { pattern: 'pqXX', server: { verifyPeer: () => Promise.reject() } },
    ],
    ['a timeout', false, { pattern: 'pqXX', server: { verifyPeer: never, handshakeTimeout: 30 } }],
    ['a shutdown', false, { server: { signal: AbortSignal.abort() } }],
  ])('%s gives refused: %s', async (_, refused, setup) => {
    const [connecting, accepting] = start(setup, await pair());
    accepting.catch(() => {});
    await expect(connecting).rejects.toMatchObject({ code: LOST, refused });
  });
});

test.each([
  ['ws', wsPair, (socket) => socket.terminate()],
  ['TCP', () => netPair(), (socket) => socket.destroy()],
  ['a MessagePort', portPair, (port) => port.close()],
  ['Web Streams', () => streamPair(), ({ writable }) => writable.abort()],
])('a drop of %s during the handshake is no refusal', async (_, pair, drop) => {
  const { client, server } = await pair();
  const connecting = connect(client, optionsFor().client);
  drop(server);
  await expect(connecting).rejects.toMatchObject({ code: LOST, refused: false });
});

describe('a byte stream', () => {
  test('carries each message after its length, and nothing else', async () => {
    const sockets = await netPair();
    const opening = open({}, sockets);
    const chunks = [];
    sockets.server.on('data', (chunk) => chunks.push(chunk));
    const { client, server } = await opening;
    await Promise.all([client.send(new Uint8Array(65_519)), client.close(), readAll(server)]);
    const lengths = [];
    for (let rest = Buffer.concat(chunks); rest.length; rest = rest.subarray(2 + lengths.at(-1))) {
      lengths.push(rest.readUInt16BE());
    }
    expect(lengths).toEqual([2288, 17, 33, 65_535, 18, 17]);
  });

  test('may be cut into chunks anywhere', async () => {
    const transform = (chunk, controller) => {
      for (let at = 0, size = 0; at < chunk.length; at += size++) {
        controller.enqueue(chunk.subarray(at, at + size));
      }
    };
    const { client, server } = await open({}, streamPair({ transform }));
    client.send('hello');
    client.close();
    expect(await readAll(server)).toEqual({ messages: ['hello'], end: 'closed' });
  });

  test.each(['close', 'abort'])('is destroyed at both ends after %s', async (ending) => {
    const sockets = await netPair();
    const { client } = await open({}, sockets);
    client[ending]();
    await vi.waitFor(() => expect(sockets.client.closed && sockets.server.closed).toBe(true), 9000);
  });

  test('that ends without a close, even between frames, is lost', async () => {
    const sockets = await netPair();
    const { client, server } = await open({}, sockets);
    await client.send('first');
    sockets.client.end();
    expect(await readAll(server)).toEqual({ messages: ['first'], end: LOST });
  });

  test('that is closed, gives text or is locked fails at once', async () => {
    const closed = (await netPair()).client.destroy();
    await once(closed, 'close');
    const text = await netPair();
    text.server.setEncoding('utf8');
    const locked = streamPair().client;
    locked.writable.getWriter();
    const { client, server } = optionsFor();
    const calls = [connect(closed, client), accept(locked, server), ...start({}, text)];
    expect(await outcomes(calls)).toEqual([LOST, 'ERR_INVALID_TYPE', LOST, 'ERR_PROTOCOL']);
    expect(locked.readable.locked).toBe(false);
  });
});

test('frames are freed only where nobody else can have kept them', async () => {
  const { client, server, sockets } = await open({}, await wsPair());
  const spy = vi.spyOn(sockets.server, 'send');
  const heard = [];
  sockets.client.on('message', (frame) => heard.push(frame));
  await Promise.all([server.send(new Uint8Array(65_519)), server.close(), client.close()]);
  for (const frames of [heard, spy.mock.calls.map(([frame]) => frame)]) {
    expect(frames.map(({ length }) => length)).toContain(65_535);
  }
});

test('a pair of Node streams is refused with the way to join them', async () => {
  const pair = { readable: new PassThrough(), writable: new PassThrough() };
  await expect(connect(pair, optionsFor().client)).rejects.toMatchObject({
    code: 'ERR_INVALID_TYPE',
    message: expect.stringContaining('Duplex.from({ readable, writable })'),
  });
});

test('keepAlive finds that a real ws peer has stopped reading', async () => {
  const { client, sockets } = await open({ client: { keepAlive: 50 } }, await wsPair());
  sockets.server.pause();
  expect((await readAll(client)).end).toBe('ERR_TIMEOUT');
});
