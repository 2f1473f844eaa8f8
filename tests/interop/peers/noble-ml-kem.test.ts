import { ml_kem512, ml_kem768, ml_kem1024 } from '@noble/post-quantum/ml-kem.js';
import { loadKem } from 'lattice-kem';
import { describe, expect, test } from 'vitest';
import { testedBackends } from '../../support/requirements.js';

const ROUNDS = 5;

describe.each(testedBackends())('%s', (backend) => {
  describe.each([
    ['ML-KEM-512', ml_kem512],
    ['ML-KEM-768', ml_kem768],
    ['ML-KEM-1024', ml_kem1024],
  ])('%s and @noble/post-quantum', (name, noble) => {
    test('agree when noble encapsulates', async () => {
      const kem = await loadKem(name, { backend });
      for (let round = 0; round < ROUNDS; round++) {
        const { publicKey, secretKey } = kem.generateKeyPair();
        const { cipherText, sharedSecret } = noble.encapsulate(publicKey);
        expect(kem.decapsulate(cipherText, secretKey)).toEqual(sharedSecret);
      }
    });

    test('agree when noble decapsulates', async () => {
      const kem = await loadKem(name, { backend });
      for (let round = 0; round < ROUNDS; round++) {
        const { publicKey, secretKey } = noble.keygen();
        const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
        expect(noble.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
      }
    });

    test('share seeds, secret keys and the secret of a rejected ciphertext', async () => {
      const kem = await loadKem(name, { backend });
      const ours = kem.generateKeyPair();
      const theirs = noble.keygen(ours.secretKey.exportSeed());
      expect(theirs.publicKey).toEqual(ours.publicKey);
      expect(theirs.secretKey).toEqual(ours.secretKey.export());

      const { ciphertext, sharedSecret } = kem.encapsulate(ours.publicKey);
      ciphertext[0] ^= 1;
      const rejected = kem.decapsulate(ciphertext, kem.importSecretKey(theirs.secretKey));
      expect(rejected).toEqual(noble.decapsulate(ciphertext, theirs.secretKey));
      expect(rejected).not.toEqual(sharedSecret);
    });
  });
});
