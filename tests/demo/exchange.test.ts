import { createHash, createHmac, hkdfSync } from 'node:crypto';
import { once } from 'node:events';
import { loadKem, schemes } from 'lattice-kem';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { families } from '../../demo/common/families.js';
import { demoForThisTest, exchange, openPeer, startDemo } from './support.js';

const scheme = 'NewHope-512-CPA';
const hello = JSON.stringify({ type: 'hello', scheme });
const wrongProof = JSON.stringify({ type: 'proof', proof: '0'.repeat(64) });
const ciphertext = new Uint8Array(1088);

let demo: Awaited<ReturnType<typeof startDemo>>;
beforeAll(async () => {
  demo = await startDemo();
});
afterAll(() => demo.close());

async function requestKey() {
  const peer = await openPeer(demo, '/exchange');
  peer.socket.send(hello);
  const [publicKey] = await once(peer.socket, 'message');
  return { ...peer, publicKey };
}

test('every scheme is in exactly one family', () => {
  const listed = families.flatMap(({ members }) => members.map(({ name }) => name));
  expect(listed.sort()).toEqual(schemes.map(({ name }) => name).sort());
});

test.each([
  'NewHope-USENIX',
  'AKCN-E8-768-Q7681-CPA',
  'Frodo-Challenge',
  'X-Wing',
  'X25519+FrodoKEM-1344-AES',
])('both sides reach one %s key', async (name) => {
  const { fingerprint, server } = await exchange(demo, name);
  expect(server.fingerprint).toBe(fingerprint);
  expect(server.backend).toBe(demo.backend);
});

test('each connection gets a fresh public key', async () => {
  const [first, second] = await Promise.all([exchange(demo), exchange(demo)]);
  expect(first.publicKey).not.toEqual(second.publicKey);
});

test('the proofs are the documented ones, and differ by direction', async () => {
  const { socket, publicKey, closed } = await requestKey();
  const { ciphertext, sharedSecret } = (await loadKem(scheme)).encapsulate(publicKey);
  const transcript = Buffer.concat([Buffer.from(`${scheme}\0`), publicKey, ciphertext]);
  const salt = createHash('sha256').update(transcript).digest();
  const derive = (label, length) =>
    Buffer.from(hkdfSync('sha256', sharedSecret, salt, `lattice-kem demo ${label}`, length));
  const prove = (side) =>
    createHmac('sha256', derive(`${side} proof`, 32))
      .update(transcript)
      .digest('hex');

  socket.send(ciphertext);
  socket.send(JSON.stringify({ type: 'proof', proof: prove('client') }));
  const [answer] = await once(socket, 'message');
  expect(JSON.parse(answer)).toMatchObject({
    proof: prove('server'),
    fingerprint: derive('fingerprint', 8).toString('hex'),
  });
  expect((await closed).code).toBe(1000);
});

test('the client refuses a server that reflects its proof', async () => {
  const { publicKey } = (await loadKem(scheme)).generateKeyPair();
  const impostor = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => impostor.close());
  impostor.on('connection', (socket) => {
    socket.on('message', (data, isBinary) => {
      if (isBinary) return;
      const { proof } = JSON.parse(data);
      const report = { fingerprint: '0'.repeat(16), backend: 'wasm', generateMs: 1 };
      const agreed = { type: 'agreed', proof, decapsulateMs: 1, ...report };
      socket.send(proof ? JSON.stringify(agreed) : publicKey);
    });
  });
  await once(impostor, 'listening');
  await expect(exchange(impostor.address())).rejects.toThrow("The server's proof is wrong");
});

describe('the server refuses, and then carries on', () => {
  test.each([
    ['text that is not JSON', 'hello', 4400, 'Expected JSON'],
    ['JSON null', 'null', 4400, 'no known type'],
    ['an inherited name as a type', '{"type":"constructor"}', 4400, 'no known type'],
    ['a hello with no scheme', '{"type":"hello"}', 4400, 'no valid "scheme"'],
    ['a long name', hello.replace(scheme, 'x'.repeat(200)), 4400, 'no valid "scheme"'],
    ['an unknown scheme', hello.replace(scheme, 'Kyber'), 4404, 'Unknown scheme "Kyber"'],
    ['a ciphertext before the hello', ciphertext, 4409, 'got a binary message'],
    ['a proof before the hello', wrongProof, 4409, 'Expected "hello", got "proof"'],
    ['an oversized message', new Uint8Array(30_000), 1009, ''],
  ])('%s', async (_, message, code, reason) => {
    const { socket, closed } = await openPeer(demo, '/exchange');
    socket.send(message);
    expect(await closed).toEqual({ code, reason: expect.stringContaining(reason) });
    await exchange(demo);
  });

  test.each([
    ['a second hello', [hello], 4409, 'Expected the ciphertext'],
    ['a short ciphertext', [ciphertext.subarray(1)], 4400, '1088 bytes, got 1087'],
    ['a second ciphertext', [ciphertext, ciphertext], 4409, 'Expected "proof"'],
    ['a flood', Array(50).fill(ciphertext), 4409, ''],
    ['a proof that is not hex', [ciphertext, wrongProof.replace('0', 'g')], 4400, 'no valid'],
    ['a wrong proof', [ciphertext, wrongProof], 4401, 'the secrets differ'],
  ])('%s', async (_, messages, code, reason) => {
    const { socket, closed } = await requestKey();
    const answers = [];
    socket.on('message', (answer) => answers.push(answer));
    for (const message of messages) socket.send(message);
    expect(await closed).toEqual({ code, reason: expect.stringContaining(reason) });
    expect(answers).toEqual([]);
    await exchange(demo);
  });

  test('text that is not UTF-8', async () => {
    const { socket, closed } = await openPeer(demo, '/exchange');
    socket.send(Uint8Array.of(0xff), { binary: false });
    expect((await closed).code).toBe(1007);
    await exchange(demo);
  });

  test('a peer that vanishes halfway', async () => {
    (await requestKey()).socket.terminate();
    await expect.poll(() => demo.log.join()).toContain('The connection was lost');
    await exchange(demo);
  });
});

test('an idle peer is dropped at any step', async () => {
  const impatient = await demoForThisTest({ limits: { idleMs: 1000 } });
  const steps = [
    [[], '"hello"'],
    [[hello], 'the ciphertext'],
    [[hello, ciphertext], '"proof"'],
  ];
  await Promise.all(
    steps.map(async ([messages, awaited]) => {
      const { socket, closed } = await openPeer(impatient, '/exchange');
      for (const message of messages) socket.send(message);
      expect(await closed).toEqual({ code: 4408, reason: `Waited 1 s for ${awaited}.` });
    }),
  );
});
