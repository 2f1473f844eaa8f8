// What HPKE leaves in memory, what it does with buffers that are gone, and when it lets events run.
import { loadKem } from 'lattice-kem';
import { encrypt } from 'lattice-kem/age';
import { createRecipient, createSender, deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { internalsOf } from '../../src/core/kem.js';
import { CHACHA20_SEAL, HMAC_SHA256 } from '../../src/hpke/kernels.js';
import { seededBytes } from '../support/random.js';
import { describePlatforms, failure, text } from './support.js';

const kem = await loadKem('X-Wing');
const { publicKey, secretKey } = kem.generateKeyPair();
const CHACHA = { aead: 'ChaCha20-Poly1305' };

afterEach(() => vi.restoreAllMocks());

async function contexts(options?) {
  const sender = await createSender(kem, publicKey, options);
  return [sender, await createRecipient(kem, secretKey, sender.enc, options)];
}

/** Every copy that `work` makes with `set`. */
async function copiesIn(work) {
  const shared = Object.getPrototypeOf(Uint8Array.prototype);
  const spy = vi.spyOn(shared, 'set');
  await work();
  const { calls, contexts: targets } = spy.mock;
  const copies = calls.map(([source, offset], index) => ({
    source,
    offset,
    target: targets[index],
  }));
  spy.mockRestore();
  return copies;
}

describePlatforms(() => {
  test('a destroyed context finishes the calls already made, and refuses later ones', async () => {
    const [sender, recipient] = await contexts();
    const sealing = ['one', 'two', 'three'].map((word) => sender.seal(word));
    sender.destroy();
    sender.destroy();
    const opening = (await Promise.all(sealing)).map((sealed) => recipient.open(sealed));
    recipient[Symbol.dispose]();
    expect((await Promise.all(opening)).map(text)).toEqual(['one', 'two', 'three']);
    for (const call of [
      () => sender.seal('four'),
      () => sender.export('', 32),
      () => recipient.open(new Uint8Array(16)),
      () => recipient.export('', 32),
    ]) {
      await expect(call()).rejects.toMatchObject(failure('ERR_KEY_DESTROYED', /HPKE context/));
    }
  });

  test('a long message opens, fails if altered, and may be reused at once', async () => {
    const plaintext = seededBytes('long', 1 << 20);
    const sealed = await seal(kem, publicKey, plaintext);
    const altered = sealed.slice().fill(0, 1088, 1120);
    const opening = [open(kem, secretKey, sealed), open(kem, secretKey, altered).catch((e) => e)];
    sealed.fill(0);
    const [opened, error] = await Promise.all(opening);
    expect(Buffer.compare(opened, plaintext)).toBe(0);
    expect(error).toMatchObject(failure('ERR_AUTHENTICATION_FAILED'));
  });
});

test('destroying a context wipes its key and its exporter secret', async () => {
  const [sender] = await contexts(CHACHA);
  const copies = await copiesIn(() => Promise.all([sender.seal('hello'), sender.export('', 16)]));
  // The secrets are the arrays of 32 bytes that go to the start of a kernel's input.
  const secrets = new Set(
    copies
      .filter(({ source, offset }) => source.length === 32 && !offset)
      .map(({ source }) => source),
  );
  const live = () => [...secrets].filter((secret) => secret.some(Boolean)).length;
  expect(live()).toBe(2);
  sender.destroy();
  expect(live()).toBe(0);
});

describe('a call that fails leaves no copy of its plaintext', async () => {
  const smallOrder = publicKey.slice().fill(0, 1184);
  const exporter = await createSender(kem, publicKey, { aead: 'export-only' });
  test.each([
    ['seal, to a bad key', (plaintext) => seal(kem, smallOrder, plaintext)],
    ['seal, to no key', (plaintext) => seal(kem, null, plaintext)],
    [
      'seal, with no cipher',
      (plaintext) => seal(kem, publicKey, plaintext, { aead: 'export-only' }),
    ],
    ['a context with no cipher', (plaintext) => exporter.seal(plaintext)],
    ['age, to a bad key', (plaintext) => encrypt(smallOrder, plaintext)],
  ])('%s', async (_, call) => {
    const plaintext = Buffer.from('a secret of 23 letters.');
    const copies = await copiesIn(() =>
      expect(call(plaintext)).rejects.toMatchObject({ name: 'KemError' }),
    );
    const targets = copies.filter(({ source }) => source.length === plaintext.length);
    expect(targets.map(({ target }) => Buffer.from(target).includes(plaintext))).toEqual([false]);
  });
});

test('a buffer that was transferred is refused wherever bytes are taken', async () => {
  const gone = new Uint8Array(32);
  structuredClone(gone, { transfer: [gone.buffer] });
  const [sender, recipient] = await contexts();
  const key = seededBytes('psk', 32);
  for (const call of [
    () => seal(kem, publicKey, gone),
    () => seal(kem, publicKey, gone.buffer),
    () => seal(kem, publicKey, 'a', { aad: gone }),
    () => seal(kem, publicKey, 'a', { info: gone }),
    () => seal(kem, publicKey, 'a', { psk: { key: gone, id: 'a' } }),
    () => seal(kem, publicKey, 'a', { psk: { key, id: gone } }),
    () => open(kem, secretKey, gone),
    () => createRecipient(kem, secretKey, gone),
    () => sender.seal(gone),
    () => sender.seal('a', gone),
    () => sender.export(gone, 32),
    () => recipient.open(gone),
    () => recipient.open(key, gone),
    async () => deriveKeyPair(kem, gone),
  ]) {
    await expect(call(), `${call}`).rejects.toMatchObject(
      failure('ERR_INVALID_TYPE', /transferred/),
    );
  }
});

test.each([0, 31])('an ikm of %i bytes is refused', (length) => {
  expect(() => deriveKeyPair(kem, seededBytes('ikm', length))).toThrow(
    expect.objectContaining(failure('ERR_INVALID_LENGTH', /at least 32/)),
  );
});

test.each([HMAC_SHA256, CHACHA20_SEAL])(
  'a module without HPKE traps on kernel %i',
  async (name) => {
    const { host } = internalsOf(await loadKem('ML-KEM-768', { backend: 'wasm-simd' })).engine;
    expect(() => host.withScratch(256, (io) => host.hash(io, name, 256, 32))).toThrow(
      /unreachable/,
    );
  },
);

describe('a plain loop of awaited calls lets a timer run', async () => {
  const [sender] = await contexts(CHACHA);
  const [short, long] = await Promise.all(
    [1, 1 << 20].map((length) => seal(kem, publicKey, new Uint8Array(length), CHACHA)),
  );
  test.each([
    ['seal', () => seal(kem, publicKey, 'hello', CHACHA)],
    ['open', () => open(kem, secretKey, short, CHACHA)],
    ['open, of a long message', () => open(kem, secretKey, long, CHACHA)],
    ['a context', () => sender.seal('hello')],
    ['age', () => encrypt(publicKey, 'hello')],
  ])('%s', async (_, call) => {
    let hasRun = false;
    setTimeout(() => {
      hasRun = true;
    });
    for (const end = performance.now() + 20_000; !hasRun && performance.now() < end; ) await call();
    expect(hasRun).toBe(true);
  });
});
