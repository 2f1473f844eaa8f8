// Compares the kernels' memory after two runs of the public API that differ only in their secrets.
import { randomBytes } from 'node:crypto';
import { KemError, loadKem, schemes } from 'lattice-kem';
import { createSender, deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import { keyGenerator } from 'lattice-kem/research';
import { describe, expect, test } from 'vitest';
import { withFlippedBit, withOversizedField } from './support/experiments.js';
import { watchKernelMemory } from './support/memory-watch.js';
import { affordableSubjects } from './support/subjects.js';

const watch = watchKernelMemory();

/** Makes every kind of call, with fresh secrets. */
async function callEverything(kem, after) {
  const { publicKey, secretKey } = await after('generate', () => kem.generateKeyPair());
  await after('generate precomputed', () => keyGenerator(kem, { maxAgeMs: 60_000 })());
  const bytes = await after('export', () => secretKey.export());
  await after('export public', () => kem.getPublicKey(secretKey));
  const load = (options) => after('import', () => kem.importSecretKey(bytes, options));
  const keys = [await load(), await load(), await load(), await load({ precompute: true })];
  for (const precompute of [false, true]) {
    const form = precompute ? 'precomputed' : 'imported';
    const key = await after(`make ${form}`, () => kem.importPublicKey(publicKey, { precompute }));
    await after(`encapsulate ${form}`, () => kem.encapsulate(key));
  }
  const { ciphertext } = await after('encapsulate', () => kem.encapsulate(publicKey));
  await after('decapsulate', () => kem.decapsulate(ciphertext, keys[0]));
  await after('decapsulate invalid', () => kem.decapsulate(withFlippedBit(ciphertext, 0), keys[1]));
  await after('decapsulate precomputed', () => kem.decapsulate(ciphertext, keys[3]));

  // Most schemes refuse some of these. Zeros are refused late, after the work on the secret.
  await after('import malformed', () => kem.importSecretKey(withOversizedField(bytes, 0)));
  await after('encapsulate to ones', () => kem.encapsulate(publicKey.fill(0xff)));
  await after('encapsulate to zeros', () => kem.encapsulate(publicKey.fill(0)));
  await after('decapsulate zeros', () => kem.decapsulate(ciphertext.fill(0), keys[2]));
}

/** Three calls make a batch on this thread, and forty go to the pool where there is one. */
async function callTogether(kem, after) {
  const { publicKey, secretKey } = await after('generate', () => kem.generateKeyPair());
  for (const length of [1, 3, 40]) {
    const all = (call) => Promise.all(Array.from({ length }, (_, index) => call(index)));
    const made = await after(`encapsulate ${length}`, () =>
      all(() => kem.encapsulateAsync(publicKey)),
    );
    made[0].ciphertext.fill(0);
    const decapsulate = (index) =>
      kem.decapsulateAsync(made[index].ciphertext, secretKey).catch(String);
    await after(`decapsulate ${length}`, () => all(decapsulate));
  }
}

async function sealAndOpen(kem, suite, after) {
  const { publicKey, secretKey } = await after('derive', () => deriveKeyPair(kem, randomBytes(32)));
  const options = { ...suite, psk: { key: randomBytes(32), id: 'id' } };
  // The longer message passes through the kernels' memory in pieces.
  for (const length of [5, 40_000]) {
    const message = randomBytes(length);
    const sealed = await after(`seal ${length}`, () => seal(kem, publicKey, message, options));
    const opened = await after(`open ${length}`, () => open(kem, secretKey, sealed, options));
    expect(message.equals(opened)).toBe(true);
    const altered = withFlippedBit(sealed, sealed.length - 1);
    await after(`refuse ${length}`, () => open(kem, secretKey, altered, options));
  }
  const sender = await after('create', () => createSender(kem, publicKey, options));
  await after('export', () => sender.export('context', 100));
}

/** Runs the steps twice, and lists those after which the kernels' memory differs. */
async function stepsWithResidue(steps) {
  const [first, second] = [new Map(), new Map()];
  for (const digests of [first, second]) {
    watch.forget();
    await steps(async (step, call) => {
      try {
        return await call();
      } catch (error) {
        if (!(error instanceof KemError)) throw error;
      } finally {
        digests.set(step, watch.digest());
      }
    });
  }
  return [...first.keys()].filter((step) => first.get(step) !== second.get(step));
}

export const residueOf = (kem) => stepsWithResidue((after) => callEverything(kem, after));

export function describeResidue(backend) {
  describe(`kernel memory on ${backend}`, () => {
    const names = schemes
      .map(({ name }) => name)
      .filter((name) => affordableSubjects.some((subject) => subject.name === name));
    const hybrids = ['ML-KEM-768', 'NewHope-512-CPA', 'AKCN-E8-1024-Q7681-CCA', 'FrodoKEM-640-AES'];

    test.each([...names, ...hybrids.map((name) => `X25519+${name}`)])(
      'is the same after a call to %s, whatever the secret',
      async (name) => {
        expect(await residueOf(await loadKem(name, { backend, allowInsecure: true }))).toEqual([]);
      },
    );

    test('is the same after calls that waited together', async () => {
      const kem = await loadKem('X-Wing', { backend });
      expect(await stepsWithResidue((after) => callTogether(kem, after))).toEqual([]);
    });

    test.each(['HKDF-SHA256', 'HKDF-SHA384', 'HKDF-SHA512', 'SHAKE128', 'SHAKE256'])(
      'is the same after HPKE with %s and ChaCha20-Poly1305',
      async (kdf) => {
        const [kem, suite] = [
          await loadKem('X-Wing', { backend }),
          { kdf, aead: 'ChaCha20-Poly1305' },
        ];
        expect(await stepsWithResidue((after) => sealAndOpen(kem, suite, after))).toEqual([]);
      },
    );
  });
}
