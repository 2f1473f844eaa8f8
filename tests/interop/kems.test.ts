import { createHash } from 'node:crypto';
import { loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { describe, expect, test } from 'vitest';
import { hex } from '../channel/support.js';
import { testedBackends } from '../support/requirements.js';
import { peers } from './rust-peers.js';

const named = (pattern) => schemes.map(({ name }) => name).filter((name) => pattern.test(name));
const rows = [
  ...named(/^ML-KEM/).map((name) => [name, 'libcrux', 20]),
  ...named(/^e?FrodoKEM/).map((name) => [name, 'frodoKem', 1]),
];

const draw = (label, outputLength) =>
  createHash('shake128', { outputLength }).update(label).digest();

describe.each(testedBackends())('%s', (backend) => {
  test.each(rows)('%s agrees with %s in both directions', async (name, peer, rounds) => {
    const ours = await loadKem(name, { backend });
    const theirs = peers[peer](name);
    for (let round = 0; round < rounds; round++) {
      const label = `${name} ${backend} ${round}`;
      const seed = draw(`seed ${label}`, ours.lengths.seed);
      const coins = draw(`coins ${label}`, ours.lengths.coins);
      const ourKeys = ours.keyPairFromSeed(seed);
      const theirKeys = theirs.keyPairFromSeed(seed);
      expect(hex(ourKeys.publicKey)).toBe(hex(theirKeys.publicKey));
      expect(hex(ourKeys.secretKey.export())).toBe(hex(theirKeys.secretKey));

      const toThem = encapsulateWithCoins(ours, theirKeys.publicKey, coins);
      const toUs = theirs.encapsulate(ourKeys.publicKey, coins);
      const theyGet = () => hex(theirs.decapsulate(toThem.ciphertext, theirKeys.secretKey));
      const weGet = () => hex(ours.decapsulate(toUs.ciphertext, ourKeys.secretKey));
      expect(hex(toThem.ciphertext)).toBe(hex(toUs.ciphertext));
      expect(theyGet()).toBe(hex(toThem.sharedSecret));
      expect(weGet()).toBe(hex(toUs.sharedSecret));

      for (const { ciphertext } of [toThem, toUs]) ciphertext[round] ^= 1;
      const rejectionKey = weGet();
      expect(rejectionKey).toBe(theyGet());
      expect(rejectionKey).not.toBe(hex(toUs.sharedSecret));
    }
  });
});
