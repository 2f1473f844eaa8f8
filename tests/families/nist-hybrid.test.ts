import { ml_kem768_p256, ml_kem1024_p384 } from '@noble/post-quantum/hybrid.js';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { loadKem } from 'lattice-kem/nist-hybrid';
import { describe, expect, test } from 'vitest';
import { nistCurves } from '../kernels/nist-curves.js';
import { testedBackends } from '../support/requirements.js';

const NOBLE = { 'MLKEM768-P256': ml_kem768_p256, 'MLKEM1024-P384': ml_kem1024_p384 };
const backends = testedBackends();

describe.each(backends)('%s', (backend) => {
  describe.each(nistCurves)('$scheme', ({ scheme, badPoints }) => {
    const refusal = (code: string, text: string) =>
      expect.objectContaining({ code, message: expect.stringContaining(`${scheme}: ${text}`) });

    test('exchanges both ways with @noble/post-quantum', async () => {
      const kem = await loadKem(scheme, { backend });
      const theirs = NOBLE[scheme].keygen();
      const secretKey = kem.importSecretKey(theirs.secretKey);
      expect(kem.getPublicKey(secretKey)).toEqual(theirs.publicKey);
      const toUs = NOBLE[scheme].encapsulate(theirs.publicKey);
      expect(kem.decapsulate(toUs.cipherText, secretKey)).toEqual(toUs.sharedSecret);
      const { ciphertext, sharedSecret } = kem.encapsulate(theirs.publicKey);
      expect(NOBLE[scheme].decapsulate(ciphertext, theirs.secretKey)).toEqual(sharedSecret);
    });

    test('gives the same bytes for prepared and precomputed keys, of any backend', async () => {
      const kem = await loadKem(scheme, { backend });
      const other = await loadKem(scheme, { backend: backend === 'wasm' ? backends[0] : 'wasm' });
      const { publicKey, secretKey } = other.generateKeyPair();
      const coins = new Uint8Array(kem.lengths.coins).fill(0x5a);
      const sent = encapsulateWithCoins(kem, publicKey, coins);
      for (const owner of [kem, other]) {
        for (const precompute of [false, true]) {
          const key = owner.importPublicKey(publicKey, { precompute });
          expect(encapsulateWithCoins(kem, key, coins)).toEqual(sent);
        }
      }
      expect(kem.decapsulate(sent.ciphertext, secretKey)).toEqual(sent.sharedSecret);
    });

    test('refuses bad points, coefficients and coins, and works as before', async () => {
      const kem = await loadKem(scheme, { backend });
      const { publicKey, secretKey } = kem.generateKeyPair();
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      const badKey = refusal('ERR_INVALID_KEY', 'publicKey must hold an uncompressed point');
      for (const point of badPoints) {
        const withPoint = (bytes) => Buffer.concat([bytes.subarray(0, -point.length), point]);
        expect(() => kem.encapsulate(withPoint(publicKey))).toThrow(badKey);
        expect(() => kem.importPublicKey(withPoint(publicKey), { precompute: true })).toThrow(
          badKey,
        );
        expect(() => kem.decapsulate(withPoint(ciphertext), secretKey)).toThrow(
          refusal('ERR_INVALID_CIPHERTEXT', 'ciphertext must hold an uncompressed point'),
        );
      }
      expect(() => kem.encapsulate(publicKey.slice().fill(0xff, 0, 2))).toThrow(
        refusal('ERR_INVALID_KEY', 'publicKey must have every coefficient'),
      );
      expect(() => encapsulateWithCoins(kem, publicKey, new Uint8Array(kem.lengths.coins))).toThrow(
        `${scheme}: coins must hold a scalar`,
      );
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    });
  });
});
