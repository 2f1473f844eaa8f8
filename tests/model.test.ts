// Mixes the features that share a module's memory, against a model that remembers only bytes. The
// model's answers come from a separate copy of the package, used plainly, on another backend.
import { createRequire } from 'node:module';
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { open, seal } from 'lattice-kem/hpke';
import { loadCustomKem } from 'lattice-kem/research';
import { expect, test } from 'vitest';
import { KEPT_BYTES } from '../src/backends/wasm-host.js';
import { internalsOf } from '../src/core/kem.js';
import { seededBytes, seededIntegers } from './support/random.js';
import { testedBackends } from './support/requirements.js';

const require = createRequire(import.meta.url);
const plain = {
  ...require('lattice-kem'),
  ...require('lattice-kem/hazmat'),
  ...require('lattice-kem/hpke'),
  ...require('lattice-kem/research'),
};
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const destroyed = expect.objectContaining({ code: 'ERR_KEY_DESTROYED' });

// First, while X-Wing is not yet loaded and the module's memory is small.
test('a precomputed key works after nine others and a new scheme have grown the memory', async () => {
  const kem = await loadKem('X25519+ML-KEM-768', { backend: 'wasm-simd' });
  const pairs = Array.from({ length: 9 }, () => kem.generateKeyPair());
  const keys = pairs.map(({ publicKey }) => kem.importPublicKey(publicKey, { precompute: true }));
  await loadKem('X-Wing', { backend: 'wasm-simd' });
  keys.forEach((key, index) => {
    const { ciphertext, sharedSecret } = kem.encapsulate(key);
    expect(kem.decapsulate(ciphertext, pairs[index].secretKey)).toEqual(sharedSecret);
  });
});

const ring = (q) => ({ kind: 'ring', n: 512, q, etaSecret: 2, etaError: 2, t: 8 });
const FOR_HPKE = ['X-Wing', 'ML-KEM-768', 'MLKEM768-P256'];
const SCHEMES = [
  ...FOR_HPKE,
  ...['X25519+ML-KEM-768', 'X25519MLKEM768', 'NewHope-512-CPA', 'X25519+NewHope-512-CCA'],
  ...[3457, 7681].map(ring),
];

function load(library, scheme, backend) {
  const options = { backend, allowInsecure: true };
  return (typeof scheme === 'string' ? library.loadKem : library.loadCustomKem)(scheme, options);
}

test.each(testedBackends())('any mix of features on %s agrees with the model', async (backend) => {
  const draws = seededIntegers(`model ${backend}`, 5000, 0, 2 ** 30);
  const below = (limit) => draws.pop() % limit;
  const pick = (list) => list[below(list.length)];
  const bytes = (length) => seededBytes(`${backend} ${draws.pop()}`, length);
  const holders = [];
  const waiting = [];

  async function makeKey() {
    const scheme = pick(SCHEMES);
    const kem = await load({ loadKem, loadCustomKem }, scheme, backend);
    const model = await load(plain, scheme, backend === 'wasm-simd' ? undefined : 'wasm-simd');
    const { publicKey, secretKey } = kem.generateKeyPair();
    const stored = secretKey.export();
    holders.push({ kem, model, publicKey, stored, target: publicKey, secretKey, isLive: true });
  }

  /** A ciphertext, perhaps altered, and the secret that the model gets from it. */
  function challenge({ model, publicKey, stored }) {
    const { ciphertext } = plain.encapsulateWithCoins(model, publicKey, bytes(model.lengths.coins));
    if (below(3) === 0) ciphertext[0] ^= 1;
    return [ciphertext, hex(model.decapsulate(ciphertext, model.importSecretKey(stored)))];
  }

  const steps = [
    makeKey,
    function importAgain(holder) {
      const options = { precompute: below(3) > 0 };
      holder.target = holder.kem.importPublicKey(holder.publicKey, options);
      holder.secretKey = holder.kem.importSecretKey(holder.stored, options);
      holder.isLive = true;
    },
    function destroy(holder) {
      holder.secretKey.destroy();
      holder.isLive = false;
    },
    function exportKey({ secretKey, stored, isLive }) {
      if (isLive) expect(hex(secretKey.export())).toBe(hex(stored));
      else expect(() => secretKey.export()).toThrow(destroyed);
    },
    function encapsulate({ kem, model, target, publicKey }) {
      const coins = bytes(kem.lengths.coins);
      expect(Object.values(encapsulateWithCoins(kem, target, coins)).map(hex)).toEqual(
        Object.values(plain.encapsulateWithCoins(model, publicKey, coins)).map(hex),
      );
    },
    function decapsulate(holder) {
      const [ciphertext, expected] = challenge(holder);
      const call = () => holder.kem.decapsulate(ciphertext, holder.secretKey);
      if (holder.isLive) expect(hex(call())).toBe(expected);
      else expect(call).toThrow(destroyed);
      holder.isLive &&= holder.kem.reusable;
    },
    function decapsulateLater(holder) {
      const [ciphertext, expected] = challenge(holder);
      const call = holder.kem.decapsulateAsync(ciphertext, holder.secretKey);
      waiting.push([
        call.then(hex, ({ code }) => code),
        holder.isLive ? expected : 'ERR_KEY_DESTROYED',
      ]);
      holder.isLive &&= holder.kem.reusable;
    },
    async function sealAndOpen({ kem, model, target, stored, secretKey, isLive }) {
      if (!FOR_HPKE.includes(kem.name)) return;
      const [message, options] = [bytes(pick([0, 50, 70_000])), { aead: 'ChaCha20-Poly1305' }];
      const sealed = await seal(kem, target, message, options);
      const opened = await plain.open(model, model.importSecretKey(stored), sealed, options);
      expect(hex(opened)).toBe(hex(message));
      const again = open(kem, secretKey, sealed, options);
      if (isLive) expect(hex(await again)).toBe(hex(message));
      else await expect(again).rejects.toThrow(destroyed);
    },
    function crowdOutOlderKeys({ kem }) {
      for (let made = 0; made < 5; made++) kem.generateKeyPair();
    },
    /** Grows the memory, and now and then has the host drop all that it keeps. */
    function fillMemory({ kem }) {
      const { host } = internalsOf(kem).engine;
      const kept = host.keep(new Uint8Array(below(4) ? 100_000 : KEPT_BYTES).fill(0xff));
      host.withScratch(below(200_000), () => {}, [kept]);
    },
  ];

  await makeKey();
  for (let count = 0; count < 400; count++) {
    const done = pick(steps)(pick(holders));
    // Waiting calls stay queued across the steps that do not pause.
    if (done) await done;
  }
  expect(await Promise.all(waiting.map(([call]) => call))).toEqual(waiting.map(([, due]) => due));
  expect(new Set(holders.map(({ kem }) => kem.name)).size).toBe(SCHEMES.length);
});
