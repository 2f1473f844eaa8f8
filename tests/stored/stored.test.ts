// What users stored with a release must open in every later one. Each JSON file here was written by
// the commit that it is named for, and is never made again. Bytes are in base64.
import { readdirSync, readFileSync } from 'node:fs';
import { loadKem } from 'lattice-kem';
import { open } from 'lattice-kem/hpke';
import { decryptSecretKey, readPublicKey, readSecretKey } from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { testedBackends } from '../support/requirements.js';

const bytes = (base64) => new Uint8Array(Buffer.from(base64, 'base64'));
const contents = ({ der, text }) => text ?? bytes(der);
const files = readdirSync(fromRoot('tests/stored')).filter((name) => /^\w{7}\.json$/.test(name));

describe.each(files)('%s', (file) => {
  const entries = JSON.parse(readFileSync(fromRoot('tests/stored', file), 'utf8'));

  describe.each(testedBackends())('on %s', (backend) => {
    test.each(entries)(
      '$scheme: keys, key files, ciphertexts and messages open',
      async (stored) => {
        const kem = await loadKem(stored.scheme, { backend, allowInsecure: true });
        const { publicKey, secretKey } = kem.keyPairFromSeed(bytes(stored.seed));
        for (const { options, plaintext, message } of stored.sealed) {
          const psk = options.psk && { ...options.psk, key: bytes(options.psk.key) };
          const opened = await open(kem, secretKey, bytes(message), { ...options, psk });
          expect(new TextDecoder().decode(opened)).toBe(plaintext);
        }

        const secretKeys = stored.secretFiles.map((saved) => readSecretKey(kem, contents(saved)));
        // FrodoKEM's keys are large, so only its seed is kept.
        if (stored.secretKey) {
          secretKeys.push(kem.importSecretKey(bytes(stored.secretKey)));
          expect(publicKey).toEqual(bytes(stored.publicKey));
        }
        for (const key of [secretKey, ...secretKeys]) {
          expect(kem.decapsulate(bytes(stored.ciphertext), key)).toEqual(
            bytes(stored.sharedSecret),
          );
        }
        for (const saved of stored.publicFiles) {
          expect(readPublicKey(kem, contents(saved)).export()).toEqual(publicKey);
        }
      },
    );
  });

  for (const { scheme, secretKey, backups } of entries) {
    test.each(backups)(`${scheme}: a passphrase backup opens`, async ({ text, passphrase }) => {
      const key = await decryptSecretKey(await loadKem(scheme), text, passphrase);
      expect(key.export()).toEqual(bytes(secretKey));
    });
  }
});
