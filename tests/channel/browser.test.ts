import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { loadKem } from 'lattice-kem';
import { accept } from 'lattice-kem/channel';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/lib/paths.js';
import { haveChromium, launchChromium } from '../support/chromium.js';
import { listen } from './sockets.js';
import { echo, hex, PATTERNS } from './support.js';

/** Runs in the page. It is text, so that the test runner does not rewrite it. */
const CLIENT = `
import { connect } from 'lattice-kem/channel';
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
};`;

describe.skipIf(!haveChromium)('Chromium and a Node server', () => {
  const pages = createServer((_, response) => response.end());
  let browser: Browser;
  let page: Page;

  beforeAll(async () => {
    // A bundle for browsers fails to build if it meets an import of a Node built-in.
    const stdin = { contents: CLIENT, resolveDir: root };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      platform: 'browser',
      logLevel: 'error',
      write: false,
    });
    await once(pages.listen(0, '127.0.0.1'), 'listening');
    browser = await launchChromium();
    page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${pages.address().port}/`);
    await page.evaluate(outputFiles[0].text);
  });

  afterAll(async () => {
    await browser?.close();
    pages.close();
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

  test('the page notices a forged frame', async () => {
    const [{ seen }] = await talk('pqNK', (_, socket) => socket.send(Buffer.alloc(40)));
    expect(seen).toEqual(['ERR_AUTHENTICATION_FAILED']);
  });
});
