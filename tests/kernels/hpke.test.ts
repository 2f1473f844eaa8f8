import { createCipheriv, createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { loadKem } from 'lattice-kem';
import { beforeAll, describe, expect, test } from 'vitest';
import { modulePath } from '../../scripts/lib/wasm-modules.js';
import { hash } from '../../src/backends/hash.js';
import { createHost } from '../../src/backends/wasm-host.js';
import { concatBytes } from '../../src/base/bytes.js';
import { internalsOf } from '../../src/core/kem.js';
import { chaCha20Poly1305 } from '../../src/hpke/chacha20-poly1305.js';
import * as kernels from '../../src/hpke/kernels.js';
import { hex } from '../hpke/support.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const { CHACHA20_OPEN, CHACHA20_SEAL, HMAC_SHA256, HMAC_SHA384, HMAC_SHA512, POLY1305 } = kernels;

async function hostOf(backend) {
  if (!backend.startsWith('wasm'))
    return internalsOf(await loadKem('X-Wing', { backend })).engine.host;
  const file = readFileSync(modulePath('hpke', backend === 'wasm' ? 'scalar' : 'simd'));
  return createHost(backend, (await WebAssembly.instantiate(file)).instance.exports);
}

const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
const toNumber = (bytes) => bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
const toBlock = (number) =>
  Uint8Array.from(range(16), (i) => Number((number >> BigInt(8 * i)) & 255n));

/** RFC 8439, section 2.5, with the last block padded as the AEAD pads it. */
function poly1305(key, data) {
  const r = toNumber(key.subarray(0, 16)) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  let sum = 0n;
  for (let at = 0; at < data.length; at += 16) {
    sum = ((sum + toNumber(data.subarray(at, at + 16)) + 2n ** 128n) * r) % (2n ** 130n - 5n);
  }
  return toBlock(sum + toNumber(key.subarray(16)));
}

describe.each(testedBackends())('%s', (backend) => {
  let host;
  beforeAll(async () => {
    host = await hostOf(backend);
  });

  const tagOf = (key, data) =>
    hash(host, POLY1305, [new Uint8Array(48), key, new Uint8Array(48), data], 96).subarray(80);

  test.each([
    ['sha256', HMAC_SHA256, 32],
    ['sha384', HMAC_SHA384, 48],
    ['sha512', HMAC_SHA512, 64],
  ])('HMAC on %s equals node:crypto at every length up to three blocks', (name, kernel, size) => {
    const key = seededBytes('hmac key', 64);
    for (const length of [...range(385), 70_000]) {
      const message = seededBytes(`hmac ${length}`, length);
      const expected = createHmac(name, key).update(message).digest('hex');
      expect(hex(hash(host, kernel, [key, message], size))).toBe(expected);
    }
  });

  test.each([
    ['random bytes', seededBytes('poly key', 32), seededBytes('poly data', 300)],
    ['the greatest limbs', new Uint8Array(32).fill(255), new Uint8Array(300).fill(255)],
  ])('Poly1305 equals its definition at every length, on %s', (_, key, data) => {
    for (const length of range(data.length + 1)) {
      const part = data.subarray(0, length);
      expect(hex(tagOf(key, part))).toBe(hex(poly1305(key, part)));
    }
  });

  test('Poly1305 reduces sums on both sides of the prime, and of 2^130', () => {
    // With r = 1 the sum is that of the three blocks, and 3 * 2^128.
    for (const s of [0n, 2n ** 128n - 1n]) {
      const key = concatBytes(toBlock(1n), toBlock(s));
      for (const offset of range(16, -10)) {
        const data = concatBytes(...[2n ** 128n - 20n, BigInt(20 + offset), 0n].map(toBlock));
        expect(hex(tagOf(key, data))).toBe(hex(poly1305(key, data)));
      }
    }
  });

  test('ChaCha20-Poly1305 equals node:crypto around every boundary, and wipes its memory', () => {
    const [key, nonce] = [seededBytes('aead key', 32), seededBytes('aead nonce', 12)];
    const aead = chaCha20Poly1305(host, key);
    const lengths = [
      ...range(140),
      ...[256, 512, 1024, 16_384, 32_768].flatMap((at) => range(3, at - 1)),
    ];
    lengths.forEach((length, index) => {
      const plaintext = seededBytes(`plaintext ${length}`, length);
      const aad = seededBytes('aad', lengths[(7 * index) % lengths.length]);
      const cipher = createCipheriv('chacha20-poly1305', key, nonce).setAAD(aad);
      const expected = concatBytes(cipher.update(plaintext), cipher.final(), cipher.getAuthTag());
      expect(hex(aead.seal(nonce, concatBytes(plaintext, new Uint8Array(16)), aad))).toBe(
        hex(expected),
      );
      expect(hex(aead.open(nonce, expected, aad))).toBe(hex(plaintext));
      expect(host.withScratch(17_000, (io) => io.some(Boolean))).toBe(false);
    });
  });

  test.each([HMAC_SHA256, HMAC_SHA384, HMAC_SHA512, CHACHA20_SEAL, CHACHA20_OPEN, POLY1305])(
    'kernel %i writes nothing past its lengths',
    (kernel) => {
      for (const length of range(300)) {
        host.withScratch(512, (io) => {
          host.hash(io.fill(0xa5, 0, 512), kernel, length, 0);
          expect(new Set(io.subarray(length, 512))).toEqual(new Set([0xa5]));
        });
      }
    },
  );
});
