import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { loadKem } from 'lattice-kem';
import { readPublicKey, readSecretKey, writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { outsideVectors } from '../support/requirements.js';
import { hex, sample } from './samples.js';

/** SHA-256 of the files that OpenSSL 3.6.5 (PEM) and Node 26.10 (JWK) wrote for the sample seeds. */
const DIGESTS = {
  'ML-KEM-1024.both.pem': 'd74e326d5a583d9c21f8ab6bb1ccb173632067ade6d1f3cf3903da36871a0545',
  'ML-KEM-1024.expanded.pem': 'efc22918218fbde00954ed32ce1044846679b58997e392df60bc32e654585e19',
  'ML-KEM-1024.private.jwk.json':
    'a6fe70fa3de75a33e82a5ee2e98967f55499addbd3a5f5cf000aabaf0c4e51f1',
  'ML-KEM-1024.public.jwk.json': '312d6f0e6bf2a2dd0a29b402d6628f640a764d6be56639d51a65c7447b9ae1bc',
  'ML-KEM-1024.public.pem': '81ae7f5dcd8e00ea929b1a7501973bf5cf27b78d32296739370d898c87981f98',
  'ML-KEM-1024.seed.pem': '339bb2058896c58491d2dc08d036a39c5d5816bf2a08cd6cb944f3c86e615e49',
  'ML-KEM-512.both.pem': '5ce392d51d8b8ad9256b7e5ec419a1000c2dafc9a142b8b46530ee37a7cb839e',
  'ML-KEM-512.expanded.pem': 'd055e4f4d124510c2c8f848da72719818d26a3b0121ef53f27f139c6c915f869',
  'ML-KEM-512.private.jwk.json': '272e2ab9197a662fd822626650b533dc6300416677ee83d0ecb9759597594d8b',
  'ML-KEM-512.public.jwk.json': 'c36a1cf1b912f6a2d9e997ebec8cc69ad9fcf1bcac0e2d9a6a1e2b55e116313a',
  'ML-KEM-512.public.pem': 'a4aebd3207b99d048fc3916bb0a025451ece5a0c761f0a503f4a65b4dfd731e3',
  'ML-KEM-512.seed.pem': 'ae7a81cf31c8be555eca13f407a7eefce8d9a8e1c9fb39603a1537fa28adb334',
  'ML-KEM-768.both.pem': '235dd53d6ab0abc645bb4008fca4eeb05dc4d660f7504f3703bf8900b80489c8',
  'ML-KEM-768.expanded.pem': '26951fa96eda86760b3294018f3d80a4dcd9c16be0b6429271aa0422e6042be3',
  'ML-KEM-768.private.jwk.json': '52e2cd7c5029bbaa40fda898073cd2b33f132e6f91aa1267f34cf272362f044a',
  'ML-KEM-768.public.jwk.json': '8f6c7a1e3de2fa6d9ea6169344e310e5a4a3172acc70f43b68df9aceec433b69',
  'ML-KEM-768.public.pem': '1276e71ba5dc101964591b88a9be5fa5649aeda90e6278137185988509712d2d',
  'ML-KEM-768.seed.pem': '60f8d69bd048862316d741fd95097184eb0751537aaafa563324d06c817a1aab',
};

const folder = outsideVectors('keys');
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe.each(Object.keys(DIGESTS))('%s', (file) => {
  const [name, kind, extension] = file.split('.');
  const role = kind === 'public' ? 'public' : 'secret';
  const format = extension === 'jwk' ? 'jwk' : 'pem';

  function write(kem, key, as = format) {
    // The seed form is left to the default.
    const options = kind === 'expanded' || kind === 'both' ? { form: kind } : undefined;
    const written =
      role === 'public' ? writePublicKey(kem, key, as) : writeSecretKey(kem, key, as, options);
    return as === 'jwk' ? `${JSON.stringify(written, undefined, 1)}\n` : written;
  }

  function expectRoundTrip(keys, input, text) {
    const key = keys[role].read(input);
    expect(hex(key.export())).toBe(hex(keys[role].bytes));
    expect(write(keys.kem, key)).toBe(text);
  }

  test('is rebuilt from its seed, and read back', async () => {
    const keys = await sample(name);
    const text = write(keys.kem, keys[`${role}Key`]);
    expect(sha256(text)).toBe(DIGESTS[file]);
    expectRoundTrip(keys, text, text);
  });

  if (format === 'pem') {
    test('has the same content as DER', async () => {
      const keys = await sample(name);
      const text = write(keys.kem, keys[`${role}Key`]);
      const der = write(keys.kem, keys[`${role}Key`], 'der');
      expect(hex(der)).toBe(hex(Buffer.from(text.split('-----')[2], 'base64')));
      expectRoundTrip(keys, der, text);
    });
  }

  test.skipIf(!folder)('is read from disk, and written back byte for byte', async () => {
    const bytes = readFileSync(`${folder}/${file}`);
    expectRoundTrip(await sample(name), bytes, bytes.toString());
  });
});

test('X-Wing keys are those of draft-connolly-cfrg-xwing-kem, appendix D', async () => {
  const kem = await loadKem('X-Wing');
  const seed = Uint8Array.from({ length: 32 }, (_, index) => index);
  const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
  const secretPem = `-----BEGIN PRIVATE KEY-----
MDQCAQAwDQYLKwYBBAGD5i2ByHoEIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZ
GhscHR4f
-----END PRIVATE KEY-----
`;
  expect(writeSecretKey(kem, secretKey, 'pem')).toBe(secretPem);
  expect(readSecretKey(kem, secretPem).export()).toEqual(seed);

  const publicPem = writePublicKey(kem, publicKey, 'pem');
  expect(sha256(publicPem)).toBe(
    '327374bbb92ab6122ae5d5918dd21fa99b297447016557c211b419c9fd9389d3',
  );
  expect(readPublicKey(kem, publicPem).export()).toEqual(publicKey);
});
