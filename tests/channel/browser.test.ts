import { once } from 'node:events';
import { loadKem } from 'lattice-kem';
import { accept } from 'lattice-kem/channel';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { openPage } from './page.js';
import { listen } from './sockets.js';
import { echo, hex, PATTERNS } from './support.js';

const CLIENT = `
import { accept, connect } from 'lattice-kem/channel';
import { loadKem } from 'lattice-kem/hybrid';

globalThis.talk = async ({ url, pattern, serverKey }) => {
  const kem = await loadKem('X-Wing');
  const keys = {
    pqNN: {},
    pqNK: { peerPublicKey: Uint8Array.from(serverKey) },
    pqXX: { keyPair: kem.generateKeyPair(), verifyPeer: (key) => key.join() === serverKey.join() },
  };
  const channel = await connect(new WebSocket(url), { pattern, kem, ...keys[pattern] });
  const large = new Uint8Array(3 << 20).map((_, index) => index % 251);
  for (const message of ['\\ufeffgrüß 😀', large, '']) channel.send(message);
  const seen = [];
  try {
    for await (const message of channel) {
      const isText = typeof message === 'string';
      seen.push(isText ? message : large.every((byte, index) => byte === message[index]));
      if (message === '') await channel.close();
    }
  } catch (error) {
    seen.push(error.code);
  }
  return { seen, handshakeHash: [...channel.handshakeHash] };
};

globalThis.pinWrongKey = async (url) => {
  const kem = await loadKem('X-Wing');
  const options = { pattern: 'pqNK', kem, peerPublicKey: kem.generateKeyPair().publicKey };
  return connect(new WebSocket(url), options).catch(({ code, refused }) => [code, refused]);
};

globalThis.overPort = async () => {
  const options = { pattern: 'pqNN', kem: await loadKem('X-Wing') };
  const { port1, port2 } = new MessageChannel();
  const [near, far] = await Promise.all([connect(port1, options), accept(port2, options)]);
  near.send(new Uint8Array(1e6));
  const closing = near.close();
  const lengths = [];
  for await (const message of far) lengths.push(message.length);
  return closing.then(() => lengths);
};`;

describe.skipIf(!haveChromium)('Chromium and a Node server', () => {
  let page: Page;

  beforeAll(async () => {
    const opened = await openPage(CLIENT);
    page = opened.page;
    return opened.close;
  });

  async function talk(pattern, serve) {
    const kem = await loadKem('X-Wing');
    const keyPair = kem.generateKeyPair();
    const keys = { pqNN: {}, pqNK: { keyPair }, pqXX: { keyPair, verifyPeer: () => true } }[
      pattern
    ];
    const { server, url } = await listen();
    const served = once(server, 'connection').then(async ([socket]) => {
      const channel = await accept(socket, { pattern, kem, ...keys });
      await serve(channel, socket);
      return channel;
    });
    const input = { url, pattern, serverKey: [...keyPair.publicKey] };
    return Promise.all([page.evaluate((it) => globalThis.talk(it), input), served]);
  }

  test.each(PATTERNS)('exchange messages and close over %s', async (pattern) => {
    const [{ seen, handshakeHash }, channel] = await talk(pattern, echo);
    expect(seen).toEqual(['\ufeffgrüß 😀', true, '']);
    expect(hex(handshakeHash)).toBe(hex(channel.handshakeHash));
  });

  test('the page can tell a refusal from a drop', async () => {
    const kem = await loadKem('X-Wing');
    const options = { pattern: 'pqNK', kem, keyPair: kem.generateKeyPair() };
    const { server, url } = await listen();
    const attempt = () => page.evaluate((it) => globalThis.pinWrongKey(it), url);
    server.once('connection', (socket) => accept(socket, options).catch(() => {}));
    expect(await attempt()).toEqual(['ERR_CONNECTION_LOST', true]);
    server.once('connection', (socket) => socket.on('message', () => socket.terminate()));
    expect(await attempt()).toEqual(['ERR_CONNECTION_LOST', false]);
  });

  test('the page talks over a MessagePort', async () => {
    expect(await page.evaluate(() => globalThis.overPort())).toEqual([1e6]);
  });

  test('the page notices a forged frame', async () => {
    const [{ seen }] = await talk('pqNK', (_, socket) => socket.send(Buffer.alloc(40)));
    expect(seen).toEqual(['ERR_AUTHENTICATION_FAILED']);
  });
});
