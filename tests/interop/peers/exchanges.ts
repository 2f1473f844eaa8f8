import { loadKem } from 'lattice-kem';
import { readPublicKey, readSecretKey, writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';

export const toWire = (data) => (data instanceof Uint8Array ? [...data] : data);
const fromWire = (data) => (Array.isArray(data) ? Uint8Array.from(data) : data);

const raw = {
  readPublic: (kem, key) => kem.importPublicKey(key),
  readSecret: (kem, key) => kem.importSecretKey(key),
  writePublic: (_kem, key) => key.export(),
  writeSecret: (_kem, key) => key.exportSeed(),
};

const encoded = (format) => ({
  readPublic: readPublicKey,
  readSecret: readSecretKey,
  writePublic: (kem, key) => writePublicKey(kem, key, format),
  writeSecret: (kem, key) => writeSecretKey(kem, key, format),
});

/** For each of our formats, WebCrypto's names for that of a public and of a secret key. */
const webCryptoFormats = {
  raw: ['raw-public', 'raw-seed'],
  jwk: ['jwk', 'jwk'],
  der: ['spki', 'pkcs8'],
};

/**
 * Tests exchanges and keys in both directions with a peer that has `generate`, `encapsulate` and
 * `decapsulate`, which `call(operation, ...args)` reaches.
 */
export function describeExchanges(call, { name, peerName = name, format, peerFormats }) {
  const ours = format === 'raw' ? raw : encoded(format);
  const [publicFormat, secretFormat] = peerFormats;

  describe(`${peerName} with ${format} keys`, () => {
    test('the peer encapsulates to our public key', async () => {
      const kem = await loadKem(name);
      const { publicKey, secretKey } = kem.generateKeyPair();
      const sent = toWire(ours.writePublic(kem, kem.importPublicKey(publicKey)));
      const { ciphertext, sharedSecret } = await call('encapsulate', peerName, publicFormat, sent);
      expect([...kem.decapsulate(fromWire(ciphertext), secretKey)]).toEqual(sharedSecret);
    });

    test("we encapsulate to the peer's public key", async () => {
      const kem = await loadKem(name);
      const { publicKey, secretKey } = await call('generate', peerName, ...peerFormats);
      const sent = kem.encapsulate(ours.readPublic(kem, fromWire(publicKey)));
      const secret = await call('decapsulate', peerName, secretFormat, secretKey, [
        ...sent.ciphertext,
      ]);
      expect(secret).toEqual([...sent.sharedSecret]);
    });

    test('the peer decapsulates with our secret key', async () => {
      const kem = await loadKem(name);
      const { publicKey, secretKey } = kem.generateKeyPair();
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      const key = toWire(ours.writeSecret(kem, secretKey));
      const secret = await call('decapsulate', peerName, secretFormat, key, [...ciphertext]);
      expect(secret).toEqual([...sharedSecret]);
    });

    test("we decapsulate with the peer's secret key, and write its keys as it does", async () => {
      const kem = await loadKem(name);
      const theirs = await call('generate', peerName, ...peerFormats);
      const sent = await call('encapsulate', peerName, publicFormat, theirs.publicKey);
      const publicKey = ours.readPublic(kem, fromWire(theirs.publicKey));
      const secretKey = ours.readSecret(kem, fromWire(theirs.secretKey));
      expect([...kem.decapsulate(fromWire(sent.ciphertext), secretKey)]).toEqual(sent.sharedSecret);
      // A subset, since WebCrypto's JWKs also have "ext" and "key_ops".
      expect(theirs).toMatchObject({
        publicKey: toWire(ours.writePublic(kem, publicKey)),
        secretKey: toWire(ours.writeSecret(kem, secretKey)),
      });
    });
  });
}

/** Tests each scheme in each format that WebCrypto has for it. Hybrids have no DER there. */
export function describeWebCrypto(call, mlKemNames, nistHybridNames = []) {
  for (const [format, peerFormats] of Object.entries(webCryptoFormats)) {
    for (const name of mlKemNames) describeExchanges(call, { name, format, peerFormats });
    if (format === 'der') continue;
    describeExchanges(call, { name: 'X-Wing', peerName: 'MLKEM768-X25519', format, peerFormats });
    for (const name of nistHybridNames) describeExchanges(call, { name, format, peerFormats });
  }
}
