import { createHash } from 'node:crypto';
import { ml_kem768_x25519 as nobleXWing } from '@noble/post-quantum/hybrid.js';
import { loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { loadKem as loadHybrid, withX25519 } from 'lattice-kem/hybrid';
import { describe, expect, test } from 'vitest';
import { fromNumber, smallOrderPoints } from '../kernels/x25519-points.js';
import { testedBackends } from '../support/requirements.js';

const counting = (start: number, length: number) =>
  Uint8Array.from({ length }, (_, index) => start + index);
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
const withPoint = (bytes: Uint8Array, point: Uint8Array) =>
  Buffer.concat([bytes.subarray(0, -32), point]);
const kemError = (code: string, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

function flipped(bytes: Uint8Array, bit: number) {
  const copy = bytes.slice();
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

const backends = testedBackends();
const HYBRIDS = ['X-Wing', 'X25519MLKEM768', 'X25519+ML-KEM-512'] as const;

describe.each(backends)('%s', (backend) => {
  test('X-Wing exchanges both ways with @noble/post-quantum', async () => {
    const kem = await loadHybrid('X-Wing', { backend });
    const ours = kem.generateKeyPair();
    const toUs = nobleXWing.encapsulate(ours.publicKey);
    expect(kem.decapsulate(toUs.cipherText, ours.secretKey)).toEqual(toUs.sharedSecret);

    const theirs = nobleXWing.keygen();
    const toThem = kem.encapsulate(theirs.publicKey);
    expect(nobleXWing.decapsulate(toThem.ciphertext, theirs.secretKey)).toEqual(
      toThem.sharedSecret,
    );
    expect(kem.decapsulate(toThem.ciphertext, kem.importSecretKey(theirs.secretKey))).toEqual(
      toThem.sharedSecret,
    );
  });

  test("an X25519MLKEM768 secret key is ML-KEM's followed by the unclamped scalar", async () => {
    const kem = await loadHybrid('X25519MLKEM768', { backend });
    const mlKem = await loadKem('ML-KEM-768', { backend });
    const seed = counting(7, 96);
    const inner = mlKem.keyPairFromSeed(seed.subarray(0, 64)).secretKey.export();
    expect(hex(kem.keyPairFromSeed(seed).secretKey.export())).toBe(
      hex(inner) + hex(seed.subarray(64)),
    );
  });

  test.each([
    ['ML-KEM-768', '7ac1edb4ac112be2e38f912d4ff702a8f36aa32aae48f1a8d55ba5de99cb3c0c'],
    ['FrodoKEM-976-AES', '1a30f5ab28c7856555b9c1a988a01506a6db32bafaff545e4edbd3bbc67eecd1'],
  ] as const)('X25519+%s gives its check value', async (name, expected) => {
    const kem = await loadKem(`X25519+${name}`, { backend });
    const { publicKey, secretKey } = kem.keyPairFromSeed(counting(0, 32));
    const sent = encapsulateWithCoins(kem, publicKey, counting(32, kem.lengths.coins));
    expect(kem.backend).toBe(backend);
    expect(hex(sent.sharedSecret)).toBe(expected);
    expect(hex(kem.decapsulate(sent.ciphertext, secretKey))).toBe(expected);
  });

  describe.each(HYBRIDS)('%s', (name) => {
    test('takes prepared and re-imported keys from another backend', async () => {
      const kem = await loadKem(name, { backend });
      const other = await loadKem(name, { backend: backend === 'wasm' ? backends[0] : 'wasm' });
      const { publicKey, secretKey } = other.generateKeyPair();
      const coins = counting(1, kem.lengths.coins);
      const sent = encapsulateWithCoins(kem, publicKey, coins);
      expect(encapsulateWithCoins(kem, other.importPublicKey(publicKey), coins)).toEqual(sent);
      for (const key of [secretKey, other.importSecretKey(secretKey.export())]) {
        expect(kem.decapsulate(sent.ciphertext, key)).toEqual(sent.sharedSecret);
      }
    });

    test('gives the same bytes for a precomputed key, on the curve or its twist', async () => {
      const kem = await loadKem(name, { backend });
      const { publicKey } = kem.generateKeyPair();
      const onTwist = withPoint(publicKey, fromNumber(2n));
      const coins = counting(3, kem.lengths.coins);
      for (const bytes of [publicKey, flipped(publicKey, 8 * publicKey.length - 1), onTwist]) {
        const key = kem.importPublicKey(bytes, { precompute: true });
        expect(encapsulateWithCoins(kem, key, coins)).toEqual(
          encapsulateWithCoins(kem, bytes, coins),
        );
      }
    });

    test('refuses every point of small order, and works as before', async () => {
      const kem = await loadKem(name, { backend });
      const { publicKey, secretKey } = kem.generateKeyPair();
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      const badKey = kemError('ERR_INVALID_KEY', `${name}: publicKey must hold an X25519 point`);
      for (const point of smallOrderPoints) {
        expect(() => kem.encapsulate(withPoint(publicKey, point))).toThrow(badKey);
        expect(() => kem.importPublicKey(withPoint(publicKey, point))).toThrow(badKey);
        expect(() => kem.decapsulate(withPoint(ciphertext, point), secretKey)).toThrow(
          kemError('ERR_INVALID_CIPHERTEXT', `${name}: ciphertext must hold an X25519 point`),
        );
      }
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    });

    test("applies ML-KEM's check of the public key", async () => {
      const kem = await loadKem(name, { backend });
      const unreduced = kem.generateKeyPair().publicKey.fill(0xff, 0, 2);
      const refusal = kemError('ERR_INVALID_KEY', `${name}: publicKey must have every coefficient`);
      expect(() => kem.encapsulate(unreduced)).toThrow(refusal);
      expect(() => kem.importPublicKey(unreduced)).toThrow(refusal);
    });
  });
});

test.each(HYBRIDS)('%s binds the top bit of the point only if it hashes', async (name) => {
  const kem = await loadKem(name);
  const { publicKey, secretKey } = kem.generateKeyPair();
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  const received = kem.decapsulate(flipped(ciphertext, 8 * ciphertext.length - 1), secretKey);
  expect(hex(received) === hex(sharedSecret)).toBe(name === 'X25519MLKEM768');
});

describe('the generic hybrid', () => {
  test.each(schemes)('completes an exchange over $name', async (inner) => {
    const kem = await loadKem(`X25519+${inner.name}` as never, { allowInsecure: true });
    expect(kem).toMatchObject({
      name: `X25519+${inner.name}`,
      reusable: inner.reusable,
      status: inner.status === 'insecure' ? 'insecure' : 'research',
    });
    // Seeded, because a few schemes fail too often for a random exchange to be a test.
    const { publicKey, secretKey } = kem.keyPairFromSeed(counting(0, 32));
    const sent = encapsulateWithCoins(kem, publicKey, counting(32, kem.lengths.coins));
    expect([publicKey.length, sent.ciphertext.length]).toEqual([
      kem.lengths.publicKey,
      kem.lengths.ciphertext,
    ]);
    expect(kem.decapsulate(sent.ciphertext, secretKey)).toEqual(sent.sharedSecret);
  });

  test('is stored as its seed, from which SHAKE256 derives the inner key', async () => {
    const inner = await loadKem('ML-KEM-1024');
    const { publicKey, secretKey } = (await withX25519(inner)).keyPairFromSeed(counting(9, 32));
    const innerSeed = createHash('shake256', { outputLength: 64 }).update(counting(9, 32)).digest();
    expect(publicKey.subarray(0, -32)).toEqual(inner.keyPairFromSeed(innerSeed).publicKey);
    expect([secretKey.export(), secretKey.exportSeed()]).toEqual([
      counting(9, 32),
      counting(9, 32),
    ]);
  });

  test('is one object however it is reached or spelt', async () => {
    const kem = await loadKem('X25519+ML-KEM-768');
    expect(await loadKem('x25519+ml-kem-768' as never)).toBe(kem);
    expect(await withX25519(await loadKem('ML-KEM-768'))).toBe(kem);
  });

  test('spends a single-use key on its first decapsulation, but not on a refused one', async () => {
    const kem = await loadKem('X25519+NewHope-512-CPA');
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    expect(() => kem.decapsulate(withPoint(ciphertext, smallOrderPoints[0]), secretKey)).toThrow(
      kemError('ERR_INVALID_CIPHERTEXT'),
    );
    expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    expect(() => kem.decapsulate(ciphertext, secretKey)).toThrow(kemError('ERR_KEY_DESTROYED'));
  });

  test("explains a ciphertext of the other FrodoKEM's length", async () => {
    const kem = await loadKem('X25519+FrodoKEM-640-AES');
    const { lengths } = await loadKem('X25519+eFrodoKEM-640-AES');
    const { secretKey } = kem.generateKeyPair();
    expect(() => kem.decapsulate(new Uint8Array(lengths.ciphertext), secretKey)).toThrow(
      kemError('ERR_INVALID_LENGTH', 'eFrodoKEM'),
    );
  });

  test('refuses to nest, and refuses an unknown, insecure or unawaited inner scheme', async () => {
    const nested = kemError('ERR_UNSUPPORTED_SCHEME', 'do not nest');
    await expect(loadKem('X25519+x25519+ML-KEM-768' as never)).rejects.toThrow(nested);
    await expect(withX25519(await loadKem('X25519+ML-KEM-768'))).rejects.toThrow(nested);
    await expect(loadKem('X25519+ML-KEM-769' as never)).rejects.toThrow(
      kemError('ERR_UNKNOWN_SCHEME', 'ML-KEM-768'),
    );
    await expect(loadKem('X25519+Frodo-Challenge')).rejects.toThrow(
      kemError('ERR_INSECURE_SCHEME'),
    );
    await expect(withX25519(loadKem('ML-KEM-768') as never)).rejects.toThrow(
      kemError('ERR_INVALID_TYPE', 'await'),
    );
  });
});
