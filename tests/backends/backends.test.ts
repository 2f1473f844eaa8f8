import { readFileSync } from 'node:fs';
import { loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { expect, test } from 'vitest';
import { MODULES } from '../../scripts/lib/c-sources.js';
import { isFresh, modulePath } from '../../scripts/lib/wasm-modules.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const backends = testedBackends();

test.each(MODULES)('the %s modules are as new as their sources', (family) => {
  expect(isFresh(family), 'run `npm run build:wasm`').toBe(true);
});

test.each(MODULES)('the %s modules import nothing', (family) => {
  for (const variant of ['simd', 'scalar']) {
    const module = new WebAssembly.Module(readFileSync(modulePath(family, variant)));
    expect(WebAssembly.Module.imports(module)).toEqual([]);
  }
});

test('the default backend is the fastest that works', async () => {
  expect((await loadKem('JarJar')).backend).toBe(backends[0]);
});

test.each(schemes)(
  '$name: keys made on one backend work on the next',
  async ({ name, lengths }) => {
    const kems = await Promise.all(
      backends.map((backend) => loadKem(name, { backend, allowInsecure: true })),
    );
    const coins = seededBytes('coins', lengths.coins);
    for (const [index, maker] of kems.entries()) {
      const user = kems[(index + 1) % kems.length];
      const { publicKey, secretKey } = maker.keyPairFromSeed(
        seededBytes(`${name} ${index}`, lengths.seed),
      );
      const exported = secretKey.export();
      const imported = user.importSecretKey(exported);
      const sent = encapsulateWithCoins(user, publicKey, coins);

      expect(hexOf(imported.export())).toBe(hexOf(exported));
      expect(
        hexOf(encapsulateWithCoins(user, maker.importPublicKey(publicKey), coins).ciphertext),
      ).toBe(hexOf(sent.ciphertext));
      expect(user.decapsulate(sent.ciphertext, secretKey)).toEqual(sent.sharedSecret);
      expect(maker.decapsulate(sent.ciphertext, imported)).toEqual(sent.sharedSecret);
      expect({
        publicKey: publicKey.length,
        secretKey: exported.length,
        ciphertext: sent.ciphertext.length,
        sharedSecret: sent.sharedSecret.length,
      }).toEqual({ ...lengths, seed: undefined, coins: undefined });
    }
  },
);

test.each(
  schemes.filter(({ reusable }) => reusable).flatMap(({ name }) => [name, `X25519+${name}`]),
)('%s: a secret key gives its public key, and precomputing changes no byte', async (name) => {
  const kems = await Promise.all(backends.map((backend) => loadKem(name, { backend })));
  const [seed, coins] = ['seed', 'coins'].map((part) => seededBytes(part, kems[0].lengths[part]));
  const { publicKey, secretKey } = kems[0].keyPairFromSeed(seed);
  const sent = encapsulateWithCoins(kems[0], publicKey, coins);
  for (const kem of kems) {
    const secret = kem.importSecretKey(secretKey.export(), { precompute: true });
    const imported = kem.importPublicKey(publicKey, { precompute: true });
    expect(hexOf(kem.getPublicKey(secret))).toBe(hexOf(publicKey));
    // A table serves its own backend alone, and another must work without it.
    for (const user of new Set([kem, kems[0]])) {
      const again = encapsulateWithCoins(user, imported, coins);
      expect(hexOf(again.ciphertext)).toBe(hexOf(sent.ciphertext));
      expect(again.sharedSecret).toEqual(sent.sharedSecret);
      expect(user.decapsulate(sent.ciphertext, secret)).toEqual(sent.sharedSecret);
    }
  }
});

function hexOf(bytes) {
  return Buffer.from(bytes).toString('hex');
}
