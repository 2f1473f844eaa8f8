import { once } from 'node:events';
import { ref } from '@vue/reactivity';
import { connect, toStreams } from 'lattice-kem/channel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { memoryPair } from './sockets.js';
import {
  clientKeys,
  echo,
  kem,
  nextMessage,
  open,
  optionsFor,
  outcomes,
  pause,
  readAll,
  serverKeys,
  start,
} from './support.js';

const LOST = 'ERR_CONNECTION_LOST';

describe('a list of key pairs', () => {
  const keyPair = Array.from({ length: 8 }, () => kem.generateKeyPair());

  test.each([0, 3, 7])('lets a client pin number %i, and says so', async (index) => {
    const { publicKey } = keyPair[index];
    for (const psk of [undefined, new Uint8Array(32).fill(1)]) {
      const setup = { both: { psk }, client: { peerPublicKey: publicKey }, server: { keyPair } };
      const { client, server } = await open(setup);
      expect([server.localPublicKey, client.localPublicKey]).toEqual([publicKey, undefined]);
      expect(server.handshakeHash).toEqual(client.handshakeHash);
    }
  });

  test('turns away any other pin', async () => {
    expect(await outcomes(start({ server: { keyPair } }))).toEqual([
      LOST,
      'ERR_AUTHENTICATION_FAILED',
    ]);
  });

  test.each([
    ['pqNK', [], 'ERR_INVALID_OPTION'],
    ['pqNK', [...keyPair, serverKeys], 'ERR_INVALID_OPTION'],
    ['pqXX', [serverKeys], 'ERR_INVALID_OPTION'],
    ['pqNK', [serverKeys, undefined], 'ERR_INVALID_TYPE'],
    ['pqNK', [serverKeys, { ...clientKeys, publicKey: serverKeys.publicKey }], 'ERR_INVALID_KEY'],
  ])('is refused in %s as bad list %#', async (pattern, keyPair, code) => {
    expect(await outcomes(start({ pattern, server: { keyPair } }))).toEqual([LOST, code]);
  });

  test('is not needed for localPublicKey', async () => {
    const { client, server } = await open({ pattern: 'pqXX' });
    expect(client.localPublicKey).toEqual(clientKeys.publicKey);
    expect(server.localPublicKey).toEqual(serverKeys.publicKey);
  });
});

test('a secret key alone serves as keyPair, in a list too', async () => {
  for (const keyPair of [serverKeys.secretKey, [clientKeys, serverKeys.secretKey]]) {
    const { server } = await open({ server: { keyPair } });
    expect(server.localPublicKey).toEqual(serverKeys.publicKey);
  }
});

describe('pqXX with pinned keys', () => {
  const stranger = kem.generateKeyPair().publicKey;
  const REJECTED = 'ERR_PEER_REJECTED';
  const pinning = (peerPublicKey, verifyPeer?) => ({ peerPublicKey, verifyPeer });

  test.each([
    ['a list that has the key', [stranger, kem.importPublicKey(clientKeys.publicKey)], 'ok'],
    ['the key alone', clientKeys.publicKey, 'ok'],
    ['a list without it', [stranger], REJECTED],
    ['an empty list', [], REJECTED],
  ])('on the server, given %s', async (_, pins, code) => {
    const setup = { pattern: 'pqXX', client: pinning(serverKeys.publicKey), server: pinning(pins) };
    expect(await outcomes(start(setup))).toEqual([code === 'ok' ? code : LOST, code]);
  });

  test("a client's key stays hidden from a server that it has not pinned", async () => {
    const sockets = memoryPair();
    const started = start({ pattern: 'pqXX', client: pinning([stranger]) }, sockets);
    expect([await outcomes(started), sockets.client.sent.length]).toEqual([[REJECTED, LOST], 1]);
  });

  test('beside verifyPeer, both must agree', async () => {
    for (const server of [
      pinning(clientKeys.publicKey, () => false),
      pinning(stranger, () => true),
    ]) {
      expect(await outcomes(start({ pattern: 'pqXX', server }))).toEqual([LOST, REJECTED]);
    }
  });
});

test.each([
  [{ flowControl: 1 }, 'ERR_INVALID_TYPE'],
  [{ allowHalfOpen: 'yes' }, 'ERR_INVALID_TYPE'],
  [{ keepAlive: true }, 'ERR_INVALID_TYPE'],
  [{ keepAlive: 0 }, 'ERR_INVALID_OPTION'],
])('%j is refused', async (client, code) => {
  const connecting = connect(memoryPair().client, optionsFor({ client }).client);
  expect(await outcomes([connecting])).toEqual([code]);
});

describe("after the peer's close", () => {
  test.each([
    [true, 'ok', ['late']],
    [false, 'ERR_CHANNEL_CLOSED', []],
  ])('a send with allowHalfOpen %s gives %s', async (allowHalfOpen, code, messages) => {
    const { client, server } = await open({ server: { allowHalfOpen } });
    const closing = client.close();
    expect((await readAll(server)).end).toBe('closed');
    if (allowHalfOpen) await pause();
    expect(await outcomes([server.send('late'), server.close(), closing])).toEqual([
      code,
      'ok',
      'ok',
    ]);
    expect(await readAll(client)).toEqual({ messages, end: 'closed' });
  });

  test('a loop that throws can still abort', async () => {
    const { client, server } = await open();
    const closing = outcomes([client.send('request'), client.close()]);
    try {
      for await (const _ of server) await pause().then(() => Promise.reject(new Error('a bug')));
    } catch (error) {
      server.abort(error);
    }
    expect(await closing).toEqual(['ok', LOST]);
  });

  test('a peer that leaves while its request is in hand fails the reply and the close', async () => {
    const { client, server, sockets } = await open();
    const reads = server[Symbol.asyncIterator]();
    client.send('request');
    client.close();
    await reads.next();
    sockets.client.close();
    await pause();
    const calls = [server.send('reply'), reads.next(), server.close()];
    expect(await outcomes(calls)).toEqual([LOST, 'ok', LOST]);
  });

  test('a send that nobody awaits is an unhandled rejection', async () => {
    const { client, server } = await open();
    await client.close();
    const listeners = process.listeners('unhandledRejection');
    process.removeAllListeners('unhandledRejection');
    onTestFinished(() => {
      for (const listener of listeners) process.on('unhandledRejection', listener);
    });
    server.send('too late');
    const [error] = await once(process, 'unhandledRejection');
    expect(error.code).toBe('ERR_CHANNEL_CLOSED');
  });
});

test('an abort after a clean end changes nothing', async () => {
  const { client, server } = await open();
  await Promise.all([server.send('unread'), server.close(), client.close()]);
  client.abort();
  expect(await readAll(client)).toEqual({ messages: ['unread'], end: 'closed' });
});

describe("the caller's code", () => {
  test('does not run for a subclass of Uint8Array', async () => {
    let made = 0;
    class Sized extends Uint8Array {
      constructor(size) {
        if (++made > 1) throw new Error('The constructor ran again');
        super(size);
      }
    }
    const { client, server } = await open();
    await client.send(new Sized(70_000).fill(7));
    expect(Buffer.alloc(70_000, 7).equals(await nextMessage(server))).toBe(true);
  });

  test('runs once for each option', async () => {
    const sockets = memoryPair();
    const reads = [];
    const get = (target, name) => reads.push(name) && target[name];
    const connecting = connect(sockets.client, new Proxy(optionsFor().client, { get }));
    expect(reads).toContain('peerPublicKey');
    sockets.server.close();
    await outcomes([connecting]);
    expect(reads).toEqual([...new Set(reads)]);
  });
});

test.each([
  ["Vue's ref", (value) => ref(value).value],
  ['a Proxy', (value) => new Proxy(value, {})],
])('a channel, its iterator and its streams work behind %s', async (_, wrap) => {
  const opened = await open({ server: { keyPair: wrap([wrap(serverKeys)]) } });
  const [client, server] = [wrap(opened.client), wrap(opened.server)];
  const serving = echo(server);
  const messages = wrap(client[Symbol.asyncIterator]());
  await client.send('one');
  expect((await messages.next()).value).toBe('one');
  await messages.return();
  const { readable, writable } = wrap(toStreams(client));
  const writer = writable.getWriter();
  await Promise.all([writer.write('two'), writer.close(), serving]);
  expect(await readAll(readable)).toEqual({ messages: ['two'], end: 'closed' });
  expect(client.peerPublicKey).toEqual(server.localPublicKey);
  client.abort();
});
