// Files as other software writes them: rebuilt from their specifications, and the real ones.
import { readdirSync, readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { loadKem } from 'lattice-kem';
import {
  decryptSecretKey,
  identifyKey,
  readCertificateKey,
  readPublicKey,
  readSecretKey,
  writePublicKey,
  writeSecretKey,
} from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { outsideVectors } from '../support/requirements.js';
import { certificate, der, expectRefusal, hex, PASSPHRASE, pem, sample } from './samples.js';

describe.each([
  ['ML-KEM-512', '01'],
  ['ML-KEM-768', '02'],
  ['ML-KEM-1024', '03'],
])('%s in a layout from before RFC 9935', (name, arc) => {
  const pkcs8 = (key) => der(0x30, `020100300b06096086480165030404${arc}`, der(0x04, key));

  test('is read', async () => {
    const { seed, secret, publicKey } = await sample(name);
    for (const layout of [seed, der(0x04, seed)]) {
      expect(hex(secret.read(pkcs8(layout)).exportSeed())).toBe(hex(seed));
    }
    for (const layout of [secret.bytes, der(0x04, secret.bytes, publicKey)]) {
      expect(hex(secret.read(pkcs8(layout)).export())).toBe(hex(secret.bytes));
    }
  });

  test.each(['803e', '043e', '303e', '8040'])(
    'is a seed even if it starts with %s',
    async (tag) => {
      const seed = tag.padEnd(128, '5');
      expect(hex(readSecretKey(await loadKem(name), pkcs8(seed)).exportSeed())).toBe(seed);
    },
  );

  test('is refused beside another public key', async () => {
    const { secret } = await sample(name);
    const file = pkcs8(der(0x04, secret.bytes, (await sample(name, 'another')).publicKey));
    expectRefusal(() => secret.read(file), 'ERR_INVALID_KEY', 'not its own');
  });
});

test.each([
  ['FrodoKEM-976-SHAKE', 1],
  ['FrodoKEM-1344-SHAKE', 2],
  ['eFrodoKEM-976-SHAKE', 3],
  ['eFrodoKEM-1344-SHAKE', 4],
  ['FrodoKEM-976-AES', 5],
  ['FrodoKEM-1344-AES', 6],
  ['eFrodoKEM-976-AES', 7],
  ['eFrodoKEM-1344-AES', 8],
])('%s is written under the OID 1.0.18033.2.2.7.%i', async (name, arc) => {
  const keys = await sample(name);
  const algorithm = der(0x30, der(0x06, `28818c710202070${arc}`));
  const spki = der(0x30, algorithm, der(0x03, '00', keys.publicKey));
  const pkcs8 = der(0x30, '020100', algorithm, der(0x04, der(0x04, keys.secret.bytes)));
  expect(keys.public.write('pem')).toBe(pem('PUBLIC KEY', spki));
  expect(keys.secret.write('pem')).toBe(pem('PRIVATE KEY', pkcs8));
});

test.each([
  ['ML-KEM-512', ['MLKEM512']],
  ['ML-KEM-768', ['MLKEM768', 'HPKE-12', 'HPKE-12-KE']],
  ['ML-KEM-1024', ['MLKEM1024', 'HPKE-13', 'HPKE-13-KE']],
  ['X-Wing', ['HPKE-9', 'HPKE-9-KE']],
  ['MLKEM768-P256', ['HPKE-8', 'HPKE-8-KE']],
  ['MLKEM1024-P384', ['HPKE-10', 'HPKE-10-KE']],
])('a JWK for %s is read and written again under the names %j', async (scheme, names) => {
  const keys = await sample(scheme);
  for (const kind of ['public', 'secret']) {
    for (const alg of names) {
      const jwk = { ...keys[kind].write('jwk'), alg };
      expect(hex(keys[kind].read(jwk).export())).toBe(hex(keys[kind].bytes));
      expect(identifyKey(jwk)).toEqual({ scheme, kind, format: 'jwk', alg });
      const write = kind === 'public' ? writePublicKey : writeSecretKey;
      const options = { alg: identifyKey(jwk).alg };
      expect(write(keys.kem, keys[kind].read(jwk), 'jwk', options)).toEqual(jwk);
    }
  }
});

describe('a certificate', () => {
  test.each([1, 3])('of version %i gives its key, alone or in a bundle', async (version) => {
    const { kem, publicKey, secret, ...keys } = await sample('ML-KEM-768');
    const bytes = certificate(keys.public.write('der'), version);
    const leaf = pem('CERTIFICATE', bytes);
    const bundle = `${secret.write('pem')}${rootCertificates.join('\n')}\n${leaf}`;
    for (const input of [bytes, leaf, bundle]) {
      expect(hex(readCertificateKey(kem, input).export())).toBe(hex(publicKey));
    }
    expect(identifyKey(bytes)).toEqual({ scheme: 'ML-KEM-768', kind: 'public', format: 'der' });
    expectRefusal(() => readPublicKey(kem, leaf), 'ERR_INVALID_KEY', 'readCertificateKey');
  });

  test('must hold the one key of the scheme', async () => {
    const holding = async (...args) =>
      pem('CERTIFICATE', certificate((await sample(...args)).public.write('der')));
    const keys = await sample('ML-KEM-768');
    for (const [input, words] of [
      [await holding('X-Wing'), 'got a certificate with a public key for X-Wing'],
      [rootCertificates[0], /got a certificate with a public key for (RSA|EC)/],
      [(await holding('ML-KEM-768')) + (await holding('ML-KEM-768', 'b')), 'not all the same'],
      [keys.public.write('pem'), 'read it with readPublicKey'],
      [
        certificate(der(0x30, '300b0609608648016503040402', der(0x03, '00', 'ff'.repeat(1184)))),
        'modulus',
      ],
    ]) {
      expectRefusal(() => readCertificateKey(keys.kem, input), 'ERR_INVALID_KEY', words);
    }
  });
});

const folder = outsideVectors('keys/other-tools');

describe.skipIf(!folder)('the real file', () => {
  const read = (file) => readFileSync(`${folder}/${file}`);
  const withSecrets = folder ? readdirSync(folder).filter((file) => file.endsWith('.ss')) : [];

  test('of each of six tools and layouts decapsulates its ciphertext', async () => {
    expect(withSecrets).toHaveLength(6);
    for (const stem of withSecrets.map((file) => file.slice(0, -2))) {
      const file = readdirSync(folder).find(
        (name) => name.startsWith(stem) && /^(pem|der|secret\.der)$/.test(name.slice(stem.length)),
      );
      const kem = await loadKem(identifyKey(read(file)).scheme);
      const secret = kem.decapsulate(read(`${stem}ct`), readSecretKey(kem, read(file)));
      expect(hex(secret), file).toBe(hex(read(`${stem}ss`)));
    }
  });

  test("of OpenSSL's certificate and encrypted key gives the sample key", async () => {
    const { kem, seed, publicKey } = await sample('ML-KEM-768');
    expect(hex(readCertificateKey(kem, read('ML-KEM-768.crt')).export())).toBe(hex(publicKey));
    const key = await decryptSecretKey(kem, read('ML-KEM-768.encrypted.pem'), PASSPHRASE);
    expect(hex(key.exportSeed())).toBe(hex(seed));
  });

  test("of Bouncy Castle's FrodoKEM key is written back, and matches its certificate", async () => {
    const kem = await loadKem('FrodoKEM-976-AES');
    const file = read('FrodoKEM-976-AES.secret.der');
    const key = readSecretKey(kem, file);
    expect(hex(writeSecretKey(kem, key, 'der'))).toBe(hex(file));
    const certified = readCertificateKey(kem, read('FrodoKEM-976-AES.crt.der'));
    expect(hex(certified.export())).toBe(hex(kem.getPublicKey(key)));
  });

  test('of age-keygen gives the recipient in its comment', async () => {
    const kem = await loadKem('X-Wing');
    const file = read('X-Wing.age.txt');
    const key = readSecretKey(kem, file);
    const recipient = writePublicKey(kem, kem.getPublicKey(key), 'age');
    expect(`${file}`).toContain(`# public key: ${recipient}\n${writeSecretKey(kem, key, 'age')}\n`);
  });
});
