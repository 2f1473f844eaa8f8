import { randomBytes } from 'node:crypto';
import { getEventListeners, once } from 'node:events';
import { loadKem } from 'lattice-kem';
import { accept, connect, KemError } from 'lattice-kem/channel';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { listen, memoryPair } from './sockets.js';
import {
  clientKeys,
  detached,
  kem,
  nextMessage,
  onBothProviders,
  open,
  optionsFor,
  outcomes,
  PATTERNS,
  pause,
  readAll,
  serverKeys,
  start,
} from './support.js';

const psk = randomBytes(32);
const LOST = 'ERR_CONNECTION_LOST';
const BAD_TAG = 'ERR_AUTHENTICATION_FAILED';

onBothProviders((provider) => {
  test.each([
    ['pqNN', {}, 'Noise_pqNN_MLKEM768_AESGCM_SHA256', [1184, 17], [1104]],
    ['pqNK', {}, 'Noise_pqNK_MLKEM768_AESGCM_SHA256', [2288, 17], [1104]],
    ['pqXX', {}, 'Noise_pqXX_MLKEM768_AESGCM_SHA256', [1184, 2320, 17], [2304, 1120, 17]],
    ['pqNN', { psk }, 'Noise_pqNNpsk2_MLKEM768_AESGCM_SHA256', [1200, 17], [1104]],
    ['pqNK', { psk, hash: 'SHA-512' }, 'Noise_pqNKpsk2_MLKEM768_AESGCM_SHA512', [2288, 17], [1104]],
    ['pqXX', { psk }, 'Noise_pqXXpsk3_MLKEM768_AESGCM_SHA256', [1200, 2320, 17], [2304, 1120, 17]],
  ])('%s connects as suite %#', async (pattern, both, name, fromClient, fromServer) => {
    const { client, server, sockets } = await open({ pattern, both });
    expect([client.protocolName, server.protocolName]).toEqual([name, name]);
    expect(client.handshakeHash).toEqual(server.handshakeHash);
    expect(client.handshakeHash.buffer.byteLength).toBe(both.hash ? 64 : 32);
    expect(client.peerPublicKey).toEqual(pattern === 'pqNN' ? undefined : serverKeys.publicKey);
    expect(server.peerPublicKey).toEqual(pattern === 'pqXX' ? clientKeys.publicKey : undefined);
    const lengths = (socket) => socket.sent.map((frame) => frame.length);
    // Each side's first credit follows.
    await vi.waitUntil(
      () => [sockets.client, sockets.server].every((it) => lengths(it).includes(33)),
      60_000,
    );
    expect(lengths(sockets.client)).toEqual([...fromClient, 33]);
    expect(lengths(sockets.server)).toEqual([...fromServer, 33]);
  });

  test('the provider under test is the one in use', async () => {
    const encrypt = vi.spyOn(crypto.subtle, 'encrypt');
    onTestFinished(() => encrypt.mockRestore());
    await open();
    expect(encrypt.mock.calls.length > 0).toBe(
      provider === 'WebCrypto' || !process.getBuiltinModule,
    );
  });

  const stranger = kem.generateKeyPair().publicKey;
  test.each([
    ['pinned key', { client: { peerPublicKey: stranger } }, [LOST, BAD_TAG]],
    ['prologue', { client: { prologue: 'v2' } }, [LOST, BAD_TAG]],
    ['hash', { client: { hash: 'SHA-512' } }, [LOST, BAD_TAG]],
    ['psk in pqNK', { client: { psk }, server: { psk: randomBytes(32) } }, [BAD_TAG, LOST]],
    [
      'psk in pqXX',
      { pattern: 'pqXX', both: { psk }, server: { psk: randomBytes(32) } },
      [LOST, BAD_TAG],
    ],
    ['pattern', { client: { pattern: 'pqNN', peerPublicKey: undefined } }, [LOST, 'ERR_PROTOCOL']],
  ])('a different %s fails on both sides', async (_, setup, expected) => {
    const sockets = memoryPair();
    expect(await outcomes(start(setup, sockets))).toEqual(expected);
    await pause();
    expect([sockets.client.listenerCount, sockets.server.listenerCount]).toEqual([0, 0]);
  });

  test('a message right behind the handshake is not lost', async () => {
    const sockets = memoryPair();
    const held = [];
    sockets.client.route = (frame, index) => {
      if (index === 0) return [frame];
      if (held.push(frame) === 3) for (const data of held) sockets.server.emit('message', { data });
      return [];
    };
    const [connecting, accepting] = start({}, sockets);
    (await connecting).send('early');
    expect(await nextMessage(await accepting)).toBe('early');
  });

  test('a replayed conversation is not accepted', async () => {
    const { sockets } = await open();
    const replay = memoryPair();
    const accepting = accept(replay.server, optionsFor().server);
    for (const frame of sockets.client.sent) replay.client.send(frame);
    expect(await outcomes([accepting])).toEqual([BAD_TAG]);
  });
});

test('handshakes that arrive in one turn of the event loop wait for the KEM together', async () => {
  let [waiting, mostWaiting] = [0, 0];
  function decapsulateAsync(...args) {
    mostWaiting = Math.max(mostWaiting, ++waiting);
    return kem.decapsulateAsync(...args).finally(() => waiting--);
  }
  const pairs = Array.from({ length: 16 }, memoryPair);
  for (const { client } of pairs) client.route = (frame, index) => (index === 0 ? [] : [frame]);
  const started = pairs.flatMap((pair) =>
    start({ server: { kem: { ...kem, decapsulateAsync } } }, pair),
  );
  await vi.waitUntil(() => pairs.every(({ client }) => client.sent.length > 0), 60_000);
  for (const { client } of pairs) client.inject(client.sent[0]);
  await Promise.all(started);
  // The first runs at once, since nothing says that others will follow.
  expect(mostWaiting).toBeGreaterThanOrEqual(15);
});

test('a page without WebCrypto is told why', async () => {
  vi.stubGlobal('crypto', {});
  vi.stubGlobal('process', { ...process, getBuiltinModule: undefined });
  const connecting = connect(memoryPair().client, optionsFor().client);
  vi.unstubAllGlobals();
  await expect(connecting).rejects.toThrow('https: or localhost');
});

describe('schemes', () => {
  test.each([
    ['X-Wing', 'X-Wing', 'XWing'],
    ['ML-KEM-768', 'NewHope-1024-CPA', 'NewHope1024CPA+MLKEM768'],
    ['X-Wing', 'X25519MLKEM768', 'X25519MLKEM768+XWing'],
    ['X25519+NewHope-512-CCA', 'eFrodoKEM-640-AES', 'eFrodoKEM640AES+X25519/NewHope512CCA'],
    ['FrodoKEM-1344-AES', 'FrodoKEM-1344-AES', 'FrodoKEM1344AES'],
  ])('%s works with ephemeral %s', async (staticName, ephemeralName, name) => {
    const both = { kem: await loadKem(staticName), ephemeralKem: await loadKem(ephemeralName) };
    const side = () => ({ keyPair: both.kem.generateKeyPair(), verifyPeer: () => true });
    const { client, server } = await open({
      pattern: 'pqXX',
      both,
      client: side(),
      server: side(),
    });
    expect(server.protocolName).toBe(`Noise_pqXX_${name}_AESGCM_SHA256`);
    client.send('hello');
    expect(await nextMessage(server)).toBe('hello');
  });

  test.each(['NewHope-1024-CPA', 'eFrodoKEM-640-AES', 'X25519MLKEM768'])(
    '%s serves pqNN, but may not have long-term keys',
    async (name) => {
      const both = { kem: await loadKem(name) };
      expect(await outcomes(start({ pattern: 'pqNN', both }))).toEqual(['ok', 'ok']);
      for (const pattern of ['pqNK', 'pqXX']) {
        const refused = 'ERR_UNSUPPORTED_SCHEME';
        expect(await outcomes(start({ pattern, both }))).toEqual([refused, refused]);
      }
    },
  );

  test('imported public keys serve as well as bytes', async () => {
    const publicKey = kem.importPublicKey(serverKeys.publicKey);
    const server = { keyPair: { ...serverKeys, publicKey } };
    const { client } = await open({ client: { peerPublicKey: publicKey }, server });
    expect(client.peerPublicKey).toEqual(serverKeys.publicKey);
  });

  test("a peer's key that fails the scheme's check is a protocol error", async () => {
    const sockets = memoryPair();
    sockets.client.route = (frame) => [frame.fill(0xff)];
    expect(await outcomes(start({ pattern: 'pqNN' }, sockets))).toEqual([LOST, 'ERR_PROTOCOL']);
  });

  test.each([true, false])('secrets are erased (handshake succeeds: %s)', async (succeeds) => {
    const secrets = [];
    const keys = [];
    const keep = (list, value) => list[list.push(value) - 1];
    const watched = {
      ...kem,
      generateKeyPair: () => keep(keys, kem.generateKeyPair()),
      decapsulateAsync: async (...args) => keep(secrets, kem.decapsulate(...args)),
      async encapsulateAsync(key) {
        const result = kem.encapsulate(key);
        secrets.push(result.sharedSecret);
        return result;
      },
    };
    await outcomes(start({ both: { kem: watched }, client: succeeds ? {} : { prologue: 'x' } }));
    expect(secrets.map((secret) => secret.some(Boolean))).toEqual(
      Array(succeeds ? 4 : 2).fill(false),
    );
    expect(() => keys[0].secretKey.export()).toThrow('destroyed');
  });
});

describe('verifyPeer', () => {
  const refusals = {
    'returns false': () => false,
    'returns something truthy': () => 'yes',
    'resolves to false': async () => false,
    rejects: () => Promise.reject(new Error('no database')),
    throws() {
      throw new Error('no database');
    },
  };

  test.each(Object.entries(refusals))('fails both sides when it %s', async (_, verifyPeer) => {
    const sockets = memoryPair();
    const byClient = start({ pattern: 'pqXX', client: { verifyPeer } }, sockets);
    expect(await outcomes(byClient)).toEqual(['ERR_PEER_REJECTED', LOST]);
    expect(sockets.client.sent.length, "the client's key stays hidden").toBe(1);
    const byServer = start({ pattern: 'pqXX', server: { verifyPeer } });
    expect(await outcomes(byServer)).toEqual([LOST, 'ERR_PEER_REJECTED']);
  });

  test('may be slow, and may change its argument', async () => {
    const verifyPeer = (key) => pause().then(() => key.fill(0).length > 0);
    const { server } = await open({ pattern: 'pqXX', both: { verifyPeer } });
    expect(server.peerPublicKey).toEqual(clientKeys.publicKey);
  });

  test('cannot outlast the timeout', async () => {
    const client = { verifyPeer: () => new Promise(() => {}), handshakeTimeout: 50 };
    expect(await outcomes(start({ pattern: 'pqXX', client }))).toEqual(['ERR_TIMEOUT', LOST]);
  });

  test('gives a peer no time to fill memory', async () => {
    const sockets = memoryPair();
    const data = new ArrayBuffer(65535);
    const verifyPeer = () => {
      for (let count = 0; count < 200; count++) sockets.client.emit('message', { data });
      return new Promise(() => {});
    };
    const client = { verifyPeer, maxBufferedBytes: 1, maxMessageBytes: 1 };
    const started = start({ pattern: 'pqXX', client }, sockets);
    expect(await outcomes(started)).toEqual(['ERR_BUFFER_FULL', LOST]);
  });

  test('is not asked on the server about a key that is only claimed', async () => {
    const verifyPeer = vi.fn(() => true);
    const sockets = memoryPair();
    sockets.client.route = (frame, index) => [index === 2 ? frame.fill(0) : frame];
    const started = start({ pattern: 'pqXX', server: { verifyPeer } }, sockets);
    expect(await outcomes(started)).toEqual([LOST, BAD_TAG]);
    expect(verifyPeer).not.toHaveBeenCalled();
  });
});

describe('sockets', () => {
  test.each(PATTERNS)("accept waits for the client's ready record in %s", async (pattern) => {
    const sockets = memoryPair();
    sockets.client.route = (frame) => (frame.length <= 33 ? [] : [frame]);
    const [, code] = await outcomes(start({ pattern, server: { handshakeTimeout: 50 } }, sockets));
    expect(code).toBe('ERR_TIMEOUT');
  });

  const clients = { ws: WebSocket, ...(globalThis.WebSocket && { Node: globalThis.WebSocket }) };
  describe.each(Object.entries(clients))('from %s', (_, Client) => {
    test('one that is still connecting works', async () => {
      const { server, url } = await listen();
      server.on('connection', async (socket) => {
        const channel = await accept(socket, optionsFor().server);
        channel.send('hello');
        channel.close();
      });
      const channel = await connect(new Client(url), optionsFor().client);
      expect(await readAll(channel)).toEqual({ messages: ['hello'], end: 'closed' });
      await channel.close();
    });

    test('one that cannot connect, or is closed already, fails at once', async () => {
      const { server, url } = await listen();
      server.options.verifyClient = () => false;
      const socket = new Client(url);
      expect(await outcomes([connect(socket, optionsFor().client)])).toEqual([LOST]);
      expect(await outcomes([connect(socket, optionsFor().client)])).toEqual([LOST]);
    });

    test('one that is aborted while connecting raises nothing else', async () => {
      const { url } = await listen();
      const options = optionsFor({ client: { signal: AbortSignal.abort() } }).client;
      expect(await outcomes([connect(new Client(url), options)])).toEqual(['ERR_ABORTED']);
      await pause();
    });
  });

  test('accept may come late on a paused socket', async () => {
    const { server, url } = await listen();
    server.on('connection', (socket) => socket.pause());
    const connecting = connect(new WebSocket(url), optionsFor().client);
    const [socket] = await once(server, 'connection');
    await pause(30);
    expect(await outcomes([connecting, accept(socket, optionsFor().server)])).toEqual(['ok', 'ok']);
  });

  test('an accept that missed the first message says so', async () => {
    const options = optionsFor({ server: { handshakeTimeout: 5 } }).server;
    await expect(accept(memoryPair().server, options)).rejects.toThrow('accept was called late');
  });

  test.each([
    ['text', 'hello'],
    ['an empty frame', new Uint8Array(0)],
    ['an oversized frame', new Uint8Array(65536)],
  ])('%s ends the handshake', async (_, frame) => {
    const sockets = memoryPair();
    sockets.client.route = () => [frame];
    expect(await outcomes(start({}, sockets))).toEqual([LOST, 'ERR_PROTOCOL']);
  });

  test('one signal aborts many handshakes through one listener', async () => {
    const controller = new AbortController();
    const options = optionsFor({ server: { signal: controller.signal } }).server;
    const waiting = Array.from({ length: 20 }, () => accept(memoryPair().server, options));
    expect(getEventListeners(controller.signal, 'abort').length).toBe(1);
    controller.abort('shutting down');
    expect(await outcomes(waiting)).toEqual(Array(20).fill('ERR_ABORTED'));
    await expect(waiting[0]).rejects.toMatchObject({ cause: 'shutting down' });
    expect(getEventListeners(controller.signal, 'abort').length).toBe(0);
  });
});

describe('options', () => {
  const [OPTION, TYPE, LENGTH] = ['ERR_INVALID_OPTION', 'ERR_INVALID_TYPE', 'ERR_INVALID_LENGTH'];
  const mixed = { ...clientKeys, publicKey: serverKeys.publicKey };
  test.each([
    ['pqNK', { pattern: undefined }, OPTION, 'pqNN, pqNK, pqXX'],
    ['pqNK', { pattern: 'constructor' }, OPTION, '"constructor"'],
    ['pqNK', { hash: 'MD5' }, OPTION, 'SHA-256, SHA-512'],
    ['pqNK', { pks: psk }, OPTION, 'Unknown option "pks"'],
    ['pqNK', { kem: Promise.resolve(kem) }, TYPE, 'await it first'],
    ['pqNK', { ephemeralKem: 'X-Wing' }, TYPE, 'ephemeralKem'],
    ['pqNK', { peerPublicKey: undefined }, OPTION, 'needs the option peerPublicKey'],
    ['pqNK', { peerPublicKey: new Uint8Array(5) }, LENGTH, '1184 bytes, got 5'],
    ['pqNK', { peerPublicKey: new Uint8Array(1184).fill(255) }, 'ERR_INVALID_KEY', 'ML-KEM-768'],
    ['pqNK', { peerPublicKey: serverKeys.secretKey }, TYPE, 'SecretKey'],
    ['pqNK', { keyPair: clientKeys }, OPTION, 'would ignore the option keyPair'],
    ['pqNN', { verifyPeer: () => true }, OPTION, 'would ignore the option verifyPeer'],
    ['pqXX', { verifyPeer: undefined }, OPTION, 'needs the option peerPublicKey or verifyPeer'],
    ['pqXX', { verifyPeer: true }, TYPE, 'a function'],
    ['pqXX', { keyPair: clientKeys.publicKey }, TYPE, 'a SecretKey, or a pair with one'],
    ['pqNK', { peerPublicKey: [serverKeys.publicKey] }, OPTION, 'got a list'],
    ['pqXX', { peerPublicKey: [serverKeys.publicKey, undefined] }, TYPE, 'peerPublicKey'],
    ['pqNK', { peerPublicKey: detached(1184) }, TYPE, 'detached'],
    ['pqNN', { psk: detached(32) }, TYPE, 'detached'],
    ['pqNN', { prologue: detached(8) }, TYPE, 'detached'],
    ['pqXX', { keyPair: mixed }, 'ERR_INVALID_KEY', 'does not belong'],
    ['pqNN', { psk: 'a password of thirty-two letters' }, TYPE, 'psk'],
    ['pqNN', { psk: null }, TYPE, 'psk'],
    ['pqNN', { psk: new Uint8Array(16) }, LENGTH, '32 random bytes, got 16'],
    ['pqNN', { prologue: 2 }, TYPE, 'prologue'],
    ['pqNN', { signal: new AbortController() }, TYPE, 'AbortSignal'],
    ['pqNN', { handshakeTimeout: Number.NaN }, OPTION, 'above 0'],
    ['pqNN', { maxMessageBytes: '1024' }, TYPE, 'a number'],
  ])('%s refuses bad option %# and closes the socket', async (pattern, client, code, words) => {
    const socket = memoryPair().client;
    const error = await connect(socket, optionsFor({ pattern, client }).client).catch((e) => e);
    expect(error).toBeInstanceOf(KemError);
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    expect([socket.sent.length, socket.closeCode]).toEqual([0, 4000]);
  });

  test('something that is not a socket, or not a record of options, is refused', async () => {
    const calls = [
      connect('a URL', optionsFor().client),
      accept(memoryPair().server, Promise.resolve(optionsFor().server)),
      accept(memoryPair().server),
    ];
    expect(await outcomes(calls)).toEqual([TYPE, TYPE, OPTION]);
  });

  test("buffers are copied at the call, and the caller's are left alone", async () => {
    const client = { psk: Buffer.from(psk), peerPublicKey: serverKeys.publicKey.slice() };
    const server = { psk: Buffer.from(psk) };
    const started = start({ both: { handshakeTimeout: Infinity }, client, server });
    client.psk.fill(0);
    client.peerPublicKey.fill(0);
    expect(await outcomes(started)).toEqual(['ok', 'ok']);
    expect(server.psk).toEqual(psk);
  });
});
