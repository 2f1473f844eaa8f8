// NIST's ACVP cases for ML-KEM (usnistgov/ACVP-Server, internalProjection.json).
import { readFileSync } from 'node:fs';
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { describe, expect, test } from 'vitest';
import { outsideVectors, testedBackends } from '../support/requirements.js';

const folder = outsideVectors('acvp');
const bytes = (text) => Buffer.from(text, 'hex');
const hex = (value) => Buffer.from(value).toString('hex').toUpperCase();

function casesFor(parameterSet, operation) {
  const file = operation === 'keyGen' ? 'keyGen' : 'encapDecap';
  const { testGroups } = JSON.parse(readFileSync(`${folder}/ML-KEM-${file}.json`, 'utf8'));
  const cases = testGroups
    .filter((group) => group.parameterSet === parameterSet)
    .filter((group) => (group.function ?? 'keyGen') === operation)
    .flatMap((group) => group.tests);
  expect(cases.length).toBeGreaterThan(0);
  return cases;
}

function expectVerdicts(cases, use) {
  expect(new Set(cases.map(({ testPassed }) => testPassed))).toEqual(new Set([true, false]));
  for (const one of cases) {
    const attempt = expect(() => use(one), `case ${one.tcId}`);
    if (one.testPassed) attempt.not.toThrow();
    else attempt.toThrow(expect.objectContaining({ code: 'ERR_INVALID_KEY' }));
  }
}

describe.skipIf(!folder).each(testedBackends())('%s', (backend) => {
  describe.each(['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'])('%s', (name) => {
    const load = () => loadKem(name, { backend });

    test('a seed gives the listed key pair', async () => {
      const kem = await load();
      for (const { tcId, d, z, ek, dk } of casesFor(name, 'keyGen')) {
        const { publicKey, secretKey } = kem.keyPairFromSeed(bytes(d + z));
        expect([hex(publicKey), hex(secretKey.export())], `case ${tcId}`).toEqual([ek, dk]);
      }
    });

    test('coins give the listed ciphertext and secret, with a raw or a prepared key', async () => {
      const kem = await load();
      for (const { tcId, ek, m, c, k } of casesFor(name, 'encapsulation')) {
        for (const key of [bytes(ek), kem.importPublicKey(bytes(ek))]) {
          const { ciphertext, sharedSecret } = encapsulateWithCoins(kem, key, bytes(m));
          expect([hex(ciphertext), hex(sharedSecret)], `case ${tcId}`).toEqual([c, k]);
        }
      }
    });

    test('valid and modified ciphertexts give the listed secrets', async () => {
      const kem = await load();
      for (const { tcId, dk, c, k } of casesFor(name, 'decapsulation')) {
        const secret = kem.decapsulate(bytes(c), kem.importSecretKey(bytes(dk)));
        expect(hex(secret), `case ${tcId}`).toBe(k);
      }
    });

    test('a public key is refused exactly when it fails the modulus check', async () => {
      const kem = await load();
      const cases = casesFor(name, 'encapsulationKeyCheck');
      expectVerdicts(cases, ({ ek }) => kem.importPublicKey(bytes(ek)));
      expectVerdicts(cases, ({ ek }) => kem.encapsulate(bytes(ek)));
    });

    test('a secret key is refused exactly when it fails the hash check', async () => {
      const kem = await load();
      const cases = casesFor(name, 'decapsulationKeyCheck');
      expectVerdicts(cases, ({ dk }) => kem.importSecretKey(bytes(dk)));
    });
  });
});
