// The known-answer procedure. It is split so that the middle part can run in a browser too.
import { createHash } from 'node:crypto';
import knownAnswers from './known-answers.json';

/** Each round's seed, coins and bit to flip, from SHAKE128 of "public:<name>:<round>". */
export function roundInputs({ name, lengths }, rounds: number) {
  // An altered point of a NIST curve would be refused, so those schemes spare it.
  const alteredWithin = knownAnswers[name]?.[2] ?? lengths.ciphertext;
  return Array.from({ length: rounds }, (_, round) => {
    const stream = createHash('shake128', { outputLength: lengths.seed + lengths.coins + 4 })
      .update(`public:${name}:${round}`)
      .digest();
    return {
      seed: [...stream.subarray(0, lengths.seed)],
      coins: [...stream.subarray(lengths.seed, -4)],
      bit: stream.readUInt32LE(stream.length - 4) % (8 * alteredWithin),
    };
  });
}

/** The SHA-256 of everything that the rounds produce. Uses nothing from outside its own body. */
export async function transcriptDigest(kem, encapsulateWithCoins, inputs): Promise<string> {
  const parts = [];
  for (const { seed, coins, bit } of inputs) {
    const { publicKey, secretKey } = kem.keyPairFromSeed(new Uint8Array(seed));
    const { ciphertext, sharedSecret } = encapsulateWithCoins(
      kem,
      publicKey,
      new Uint8Array(coins),
    );
    if (kem.decapsulate(ciphertext, secretKey).join() !== sharedSecret.join()) {
      throw new Error('The two sides disagree.');
    }
    parts.push(publicKey, ciphertext, sharedSecret);
    if (kem.reusable) {
      const altered = ciphertext.slice();
      altered[bit >> 3] ^= 1 << (bit & 7);
      parts.push(secretKey.export(), kem.decapsulate(altered, secretKey));
    }
  }
  const digest = await crypto.subtle.digest('SHA-256', await new Blob(parts).arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
