import { loadKem } from 'lattice-kem';
import { accept, connect } from 'lattice-kem/channel';
import { afterEach, beforeEach, describe, type MockInstance, vi } from 'vitest';
import { memoryPair } from './sockets.js';

export const PATTERNS = ['pqNN', 'pqNK', 'pqXX'];
export const kem = await loadKem('ML-KEM-768');
export const clientKeys = kem.generateKeyPair();
export const serverKeys = kem.generateKeyPair();

export const hex = (bytes) => Buffer.from(bytes).toString('hex');
export const pause = (milliseconds = 10) => new Promise((done) => setTimeout(done, milliseconds));

/** A view whose buffer has been transferred. */
export function detached(length) {
  const bytes = new Uint8Array(length);
  structuredClone(bytes, { transfer: [bytes.buffer] });
  return bytes;
}

/** Runs the same tests on node:crypto and, by hiding that, on WebCrypto. */
export function onBothProviders(tests) {
  describe.each(['node:crypto', 'WebCrypto'])('on %s', (provider) => {
    let spy: MockInstance | undefined;
    beforeEach(() => {
      if (provider === 'WebCrypto' && process.getBuiltinModule) {
        spy = vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
      }
    });
    afterEach(() => spy?.mockRestore());
    tests(provider);
  });
}

/** Working options for both sides. `both`, `client` and `server` override them. */
export function optionsFor({ pattern = 'pqNK', both = {}, client = {}, server = {} } = {}) {
  const trusting = (keys) => (key) => hex(key) === hex(keys.publicKey);
  const [clientSide, serverSide] = {
    pqNN: [{}, {}],
    pqNK: [{ peerPublicKey: serverKeys.publicKey }, { keyPair: serverKeys }],
    pqXX: [
      { keyPair: clientKeys, verifyPeer: trusting(serverKeys) },
      { keyPair: serverKeys, verifyPeer: trusting(clientKeys) },
    ],
  }[pattern];
  return {
    client: { pattern, kem, ...clientSide, ...both, ...client },
    server: { pattern, kem, ...serverSide, ...both, ...server },
  };
}

export function start(setup = {}, sockets = memoryPair()) {
  const options = optionsFor(setup);
  return [connect(sockets.client, options.client), accept(sockets.server, options.server)];
}

export async function open(setup = {}, sockets = memoryPair()) {
  const [client, server] = await Promise.all(start(setup, sockets));
  return { client, server, sockets };
}

/** The error code of each promise, or 'ok'. */
export async function outcomes(promises) {
  const results = await Promise.allSettled(promises);
  return results.map(({ status, reason }) => (status === 'fulfilled' ? 'ok' : reason.code));
}

/** Every message of a channel, and how it ended: 'closed' or an error code. */
export async function readAll(channel) {
  const messages = [];
  try {
    for await (const message of channel) messages.push(message);
    return { messages, end: 'closed' };
  } catch (error) {
    return { messages, end: error.code };
  }
}

export async function nextMessage(channel) {
  for await (const message of channel) return message;
}

export async function echo(channel) {
  for await (const message of channel) await channel.send(message);
}
