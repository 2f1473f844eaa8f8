import { type KemName, loadKem } from 'lattice-kem/frodo';
import { describe, expect, onTestFinished, test } from 'vitest';
import { frodoFamily, frodoRows } from '../../src/families/frodo.js';
import {
  addProduct,
  pack,
  range,
  seededBytes,
  shake,
  transpose,
  wordsOf,
} from '../kernels/frodo-model.js';
import { testedBackends } from '../support/requirements.js';

const backends = testedBackends();
const kemNames = frodoFamily.schemes
  .filter((scheme) => scheme.reusable)
  .map((scheme) => scheme.name);
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

describe.each(backends)('%s', (backend) => {
  const load = (name: KemName) => loadKem(name, { backend, allowInsecure: true });

  test.each([
    ['Frodo-Challenge', [-1, 1, 1, 1, 0, 1, 1, 2]],
    ['Frodo-Classical', [-1, 1, 0, 1, 0, 1, 1, 2]],
    ['Frodo-Recommended', [-1, 1, 1, 1, 0, 2, 1, 3]],
    ['Frodo-Paranoid', [-1, 1, 1, 1, 0, 2, 1, 3]],
  ] as const)('%s expands the zero seed to the known seedA and noise', async (name, noise) => {
    const { publicKey, secretKey } = (await load(name)).keyPairFromSeed(new Uint8Array(32));
    expect(hex(publicKey.subarray(0, 16))).toBe('49dfd9809bbc54014aabcc6a9a19f5ed');
    expect([...new Int8Array(secretKey.export().buffer, 0, 8)]).toEqual(noise);
  });

  test.each(frodoRows)('%s takes any bytes as a secret key', async (name, n, logQ, bits) => {
    const kem = await load(name);
    const [keyBytes, hint] = [seededBytes('key', 8 * n), seededBytes('hint', 8)];
    const secretKey = kem.importSecretKey(keyBytes);
    expect(hex(secretKey.export())).toBe(hex(keyBytes));

    const b = wordsOf(seededBytes('b', 16 * n));
    const s = transpose([...new Int8Array(keyBytes.buffer)], n);
    const step = 2 ** (logQ - bits);
    const offsets = [...hint].flatMap((byte) =>
      range(8).map((bit) => ((byte >> bit) & 1 ? 0.75 : 0.25) * step),
    );
    const key = addProduct(offsets, b, s, n).map((entry) => Math.floor(entry / step));
    expect(kem.decapsulate(Buffer.concat([pack(b, logQ), hint]), secretKey)).toEqual(
      pack(key, bits),
    );
  });

  test('a change to any part of a FrodoKEM ciphertext gives the rejection secret', async () => {
    const kem = await load('FrodoKEM-640-AES');
    const { publicKey, secretKey } = kem.keyPairFromSeed(seededBytes('seed', kem.lengths.seed));
    const { ciphertext } = kem.encapsulate(publicKey);
    const s = secretKey.export().subarray(0, 16);
    // Both ends of the first matrix, of the second and of the salt.
    for (const position of [0, 9599, 9600, 9719, 9720, 9751]) {
      const altered = ciphertext.map((byte, index) => (index === position ? byte ^ 1 : byte));
      expect(kem.decapsulate(altered, secretKey)).toEqual(shake(128, 16, altered, s));
    }
  });
});

test.each(kemNames)(
  "%s names the other variant when given its ciphertext's length",
  async (name) => {
    const otherName = (name.startsWith('e') ? name.slice(1) : `e${name}`) as KemName;
    const [kem, other] = [await loadKem(name), await loadKem(otherName)];
    const { publicKey, secretKey } = kem.generateKeyPair();
    expect(() => kem.decapsulate(other.encapsulate(publicKey).ciphertext, secretKey)).toThrow(
      expect.objectContaining({
        code: 'ERR_INVALID_LENGTH',
        message: expect.stringContaining(`the length of ${otherName},`),
      }),
    );
  },
);

test('a FrodoKEM key that one backend prepared works on the others', async () => {
  const kems = await Promise.all(
    backends.map((backend) => loadKem('FrodoKEM-640-AES', { backend })),
  );
  for (const maker of kems) {
    const { publicKey, secretKey } = maker.generateKeyPair();
    const prepared = maker.importPublicKey(publicKey);
    for (const user of kems) {
      const { ciphertext, sharedSecret } = user.encapsulate(prepared);
      expect(user.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    }
  }
});

async function loadWithPeer(name: KemName) {
  const liboqs = await import('@oqs/liboqs-js');
  const peer = await liboqs[`create${name.replace(/^e/, 'E').replaceAll('-', '')}`]();
  onTestFinished(() => peer.destroy());
  return { kem: await loadKem(name), peer };
}

test.each(kemNames)('%s exchanges secrets with liboqs in both directions', async (name) => {
  const { kem, peer } = await loadWithPeer(name);
  const ours = kem.generateKeyPair();
  const received = peer.encapsulate(ours.publicKey);
  expect(hex(kem.decapsulate(received.ciphertext, ours.secretKey))).toBe(
    hex(received.sharedSecret),
  );

  const theirs = peer.generateKeyPair();
  const sent = kem.encapsulate(theirs.publicKey);
  expect(hex(peer.decapsulate(sent.ciphertext, theirs.secretKey))).toBe(hex(sent.sharedSecret));
  expect(kem.decapsulate(sent.ciphertext, kem.importSecretKey(theirs.secretKey))).toEqual(
    sent.sharedSecret,
  );
});

test.each(['FrodoKEM-640-AES', 'eFrodoKEM-976-SHAKE'] as const)(
  '%s takes any bytes as a secret key, as liboqs does',
  async (name) => {
    const { kem, peer } = await loadWithPeer(name);
    const keyBytes = seededBytes('key', kem.lengths.secretKey);
    const ciphertext = seededBytes('ciphertext', kem.lengths.ciphertext);
    const secretKey = kem.importSecretKey(keyBytes);
    expect(hex(secretKey.export())).toBe(hex(keyBytes));
    expect(hex(kem.decapsulate(ciphertext, secretKey))).toBe(
      hex(peer.decapsulate(ciphertext, keyBytes)),
    );
  },
);
