import { createCipheriv, createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { describeProbe } from '../support/probes.js';
import { seededBytes } from '../support/random.js';
import { bytesOf, callWithWords } from './support.js';

const hex = (bytes) => Buffer.from(bytes).toString('hex');

describeProbe('tests/kernels/hashes.c', (probe) => {
  test.each([
    ['shake128', 0, 350],
    ['shake256', 1, 274],
    ['sha3-256', 2, 32],
    ['sha3-512', 3, 64],
  ])('%s equals node:crypto at every length up to two blocks', (name, mode, outputLength) => {
    const input = seededBytes('keccak', 1024);
    const count = 340;
    const words = callWithWords(
      probe,
      'hash_prefixes',
      [mode, count, outputLength],
      input,
      (count * outputLength) / 2,
    );
    const expected = Array.from({ length: count }, (_, length) =>
      createHash(name, { outputLength }).update(input.subarray(0, length)).digest('hex'),
    );
    expect(hex(bytesOf(words))).toBe(expected.join(''));
  });

  test('hashes that share a batch give what they give alone', () => {
    expect(probe('batches').value).toBe(0);
  });

  test('a series gives what its hashes give alone', () => {
    expect([0, 1].map((argument) => probe('series', { argument }).value)).toEqual([0, 0]);
  });

  test('ChaCha20 equals node:crypto', () => {
    const input = seededBytes('chacha20', 40);
    const counterAndNonce = Buffer.concat([Buffer.alloc(8), input.subarray(32)]);
    const cipher = createCipheriv('chacha20', input.subarray(0, 32), counterAndNonce);
    const words = callWithWords(probe, 'chacha20', [4096], input, 2048);
    expect(hex(bytesOf(words))).toBe(hex(cipher.update(Buffer.alloc(4096))));
  });

  test('NewHope’s dither meets its checkpoint', () => {
    const keyAndNonce = Uint8Array.of(...new Uint8Array(39), 3);
    expect(hex(bytesOf(callWithWords(probe, 'chacha20', [32], keyAndNonce, 2)))).toBe('707915d3');
  });

  test('a comparison notices any one bit, and none past its length', () => {
    expect(probe('comparison').value).toBe(0);
  });
});
