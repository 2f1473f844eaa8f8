// What the known answers do not reach: rare seeds, and bytes that no honest peer sends.
import { createHash } from 'node:crypto';
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { describe, expect, test } from 'vitest';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const hex = (bytes) => Buffer.from(bytes).toString('hex');
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const invalidKey = expect.objectContaining({ code: 'ERR_INVALID_KEY' });

function readField(bytes, index: number, bits: number): number {
  const start = index * bits;
  return (
    (Buffer.from([...bytes.subarray(start >> 3, (start >> 3) + 3), 0, 0]).readUInt32LE() >>
      (start & 7)) &
    ((1 << bits) - 1)
  );
}

/** A copy with one field replaced, counting fields from byte `offset`. */
function withField(bytes, index: number, bits: number, value: number, offset = 0) {
  const copy = bytes.slice();
  for (let bit = 0; bit < bits; bit++) {
    const at = 8 * offset + index * bits + bit;
    copy[at >> 3] = (copy[at >> 3] & ~(1 << (at & 7))) | (((value >> bit) & 1) << (at & 7));
  }
  return copy;
}

/** A copy with q added to each of the first n 14-bit fields that has room. */
function unreduced(bytes, n: number) {
  let copy = bytes;
  for (let i = 0; i < n; i++) {
    const value = readField(bytes, i, 14) + 12289;
    if (value < 1 << 14) copy = withField(copy, i, 14, value);
  }
  expect(copy).not.toEqual(bytes);
  return copy;
}

describe.each(testedBackends())('%s', (backend) => {
  const load = (name) => loadKem(name, { backend });
  const keyPair = (kem) => kem.keyPairFromSeed(seededBytes(kem.name, kem.lengths.seed));

  test('NewHope-USENIX-Tor matches its authors’ programs on a seed that needs a retry', async () => {
    const kem = await load('NewHope-USENIX-Tor');
    const seed = new Uint8Array(64);
    seed.set([0x1d, 0x8c, 0x34]);
    const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
    const { ciphertext, sharedSecret } = encapsulateWithCoins(kem, publicKey, new Uint8Array(32));
    expect(sha256(publicKey)).toBe(
      '26ca00406e1f95deb6facc0303e546f9a9c7883c984bff28835466229d834d0c',
    );
    expect(hex(sharedSecret)).toBe(
      '11c486e72571f36ece7118538339176eaf507552225563a430fabee9ce8c7c98',
    );
    expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
  });

  // Entry by entry, u = a * t + e. The same coins fix t and e, so the points (a, u) for three values of
  // rho lie on one line only if the kernel drew the right a for each.
  test('a stream of the public polynomial reads a second block when it needs one', async () => {
    const kem = await load('NewHope-1024-CPA');
    const q = 12289;
    const coins = seededBytes('second block', kem.lengths.coins);
    const u = (rho) => {
      const publicKey = new Uint8Array(kem.lengths.publicKey);
      publicKey.set(rho, publicKey.length - 32);
      const { ciphertext } = encapsulateWithCoins(kem, publicKey, coins);
      return [62, 63, 64].map((i) => readField(ciphertext, i, 14));
    };
    const a = (rho) => {
      const stream = (j) => {
        const bytes = createHash('shake128', { outputLength: 400 })
          .update(Uint8Array.of(...rho, j))
          .digest();
        return [...new Uint16Array(new Uint8Array(bytes).buffer)]
          .filter((word) => word < 5 * q)
          .map((word) => word % q);
      };
      return [stream(0)[62], stream(0)[63], stream(1)[0]];
    };
    const rare = Uint8Array.of(0x7b, 0x57, 0x0d, ...new Uint8Array(29));
    const [first, second] = [seededBytes('rho 1', 32), seededBytes('rho 2', 32)];
    expect(a(rare)).toEqual([9269, 11162, 9458]);
    for (const i of [0, 1, 2]) {
      const slope = (rho) => [u(rho)[i] - u(first)[i], a(rho)[i] - a(first)[i]];
      const [[rise, run], [knownRise, knownRun]] = [slope(rare), slope(second)];
      expect(knownRise * knownRun).not.toBe(0);
      expect(Math.abs((rise * knownRun - knownRise * run) % q)).toBe(0);
    }
  });

  test.each([
    ['NewHope-512-CPA', '71a7f55c39002bd9'],
    ['NewHope-1024-CPA', '6da1bf345bb99606'],
    ['NewHope-1024-Q769-CPA', 'c237421c9c991e67'],
    ['AKCN-E8-640-Q7681-CPA', 'bd57cf0a10c022c0'],
  ])('%s gives the known secret for an arbitrary ciphertext', async (name, start) => {
    const kem = await load(name);
    const { secretKey } = kem.keyPairFromSeed(new Uint8Array(kem.lengths.seed));
    const secret = kem.decapsulate(seededBytes('', kem.lengths.ciphertext), secretKey);
    expect(hex(secret.subarray(0, 8))).toBe(start);
  });

  test.each([
    ['NewHope-USENIX', 1024],
    ['JarJar', 512],
  ])('%s counts a field of q or more modulo q', async (name, n) => {
    const kem = await load(name);
    const { publicKey, secretKey } = keyPair(kem);
    const coins = seededBytes('coins', 32);
    const sent = encapsulateWithCoins(kem, publicKey, coins);
    expect(encapsulateWithCoins(kem, unreduced(publicKey, n), coins)).toEqual(sent);
    const imported = kem.importSecretKey(unreduced(secretKey.export(), n));
    expect(kem.decapsulate(unreduced(sent.ciphertext, n), imported)).toEqual(sent.sharedSecret);
  });

  test('a CCA ciphertext with a field of q or more is rejected implicitly', async () => {
    const kem = await load('NewHope-512-CCA');
    const { publicKey, secretKey } = keyPair(kem);
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    expect(kem.decapsulate(unreduced(ciphertext, 512), secretKey)).not.toEqual(sharedSecret);
  });

  test.each([
    // name, fields, q, bits
    ['NewHope-1024-CPA', 1024, 12289, 14],
    ['NewHope-512-Q769-CCA', 512, 769, 10],
    ['AKCN-E8-640-Q7681-CCA', 640, 7681, 13],
    ['ML-KEM-768', 768, 3329, 12],
  ])('%s refuses keys with a field of q, and takes q - 1', async (name, fields, q, bits) => {
    const kem = await load(name);
    const { publicKey, secretKey } = keyPair(kem);
    const secret = secretKey.export();
    for (const index of [0, 77, fields - 1]) {
      expect(() => kem.encapsulate(withField(publicKey, index, bits, q))).toThrow(invalidKey);
      expect(() => kem.importPublicKey(withField(publicKey, index, bits, q))).toThrow(invalidKey);
      expect(() => kem.importSecretKey(withField(secret, index, bits, q))).toThrow(invalidKey);
      expect(() => kem.encapsulate(withField(publicKey, index, bits, q - 1))).not.toThrow();
      expect(() => kem.importSecretKey(withField(secret, index, bits, q - 1))).not.toThrow();
      if (kem.reusable) {
        const inPublicPart = withField(secret, index, bits, q, (fields * bits) / 8);
        expect(() => kem.importSecretKey(inPublicPart)).toThrow(invalidKey);
      }
    }
  });

  test.each(['NewHope-512-CCA', 'AKCN-E8-768-Q7681-CCA', 'ML-KEM-512'])(
    '%s: a change to any ciphertext byte changes the secret',
    async (name) => {
      const kem = await load(name);
      const { publicKey, secretKey } = keyPair(kem);
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      const secrets = Array.from(ciphertext, (_, i) => {
        const altered = ciphertext.slice();
        altered[i] ^= 1 << (i % 8);
        return hex(kem.decapsulate(altered, secretKey));
      });
      expect(new Set([hex(sharedSecret), ...secrets]).size).toBe(ciphertext.length + 1);
    },
  );
});
