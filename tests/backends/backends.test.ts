import { readFileSync } from 'node:fs';
import { loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { expect, test } from 'vitest';
import { FAMILIES } from '../../scripts/lib/c-sources.js';
import { isFresh, modulePath } from '../../scripts/lib/wasm-modules.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const backends = testedBackends();

test.each(FAMILIES)('the %s modules are as new as their sources', (family) => {
  expect(isFresh(family), 'run `npm run build:wasm`').toBe(true);
});

test.each(FAMILIES)('the %s modules import nothing', (family) => {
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

function hexOf(bytes) {
  return Buffer.from(bytes).toString('hex');
}
