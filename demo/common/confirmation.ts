// Key confirmation: each side shows that it holds the shared secret without revealing it.
import { fromHex, toHex } from './format.js';
import { CloseCode, Refusal } from './protocol.js';

type Side = 'client' | 'server';

export interface Transcript {
  scheme: string;
  publicKey: Uint8Array;
  ciphertext: Uint8Array;
}

export interface Confirmation {
  /** Names the secret for people to compare. It is derived apart from the proofs' keys. */
  fingerprint: string;
  prove(side: Side): Promise<string>;
  /** Throws a `Refusal` unless `proof` is the one that `side` should have made. */
  verify(side: Side, proof: string): Promise<void>;
}

const FINGERPRINT_BITS = 64;
const HMAC = { name: 'HMAC', hash: 'SHA-256', length: 256 };

/** Wipes `sharedSecret`, for which the demo has no further use. */
export async function confirmationFor(
  sharedSecret: Uint8Array<ArrayBuffer>,
  { scheme, publicKey, ciphertext }: Transcript,
): Promise<Confirmation> {
  const { subtle } = crypto;
  const encoder = new TextEncoder();
  const secret = await subtle
    .importKey('raw', sharedSecret, 'HKDF', false, ['deriveKey', 'deriveBits'])
    .finally(() => sharedSecret.fill(0));
  // The name fixes the other two lengths, so only its own end needs a mark.
  const transcript = Uint8Array.from([...encoder.encode(scheme), 0, ...publicKey, ...ciphertext]);
  const salt = await subtle.digest('SHA-256', transcript);

  function hkdf(label: string): HkdfParams {
    const info = encoder.encode(`lattice-kem demo ${label}`);
    return { name: 'HKDF', hash: 'SHA-256', salt, info };
  }
  function proofKey(side: Side): Promise<CryptoKey> {
    return subtle.deriveKey(hkdf(`${side} proof`), secret, HMAC, false, ['sign', 'verify']);
  }

  const fingerprint = await subtle.deriveBits(hkdf('fingerprint'), secret, FINGERPRINT_BITS);
  return {
    fingerprint: toHex(new Uint8Array(fingerprint)),
    async prove(side) {
      return toHex(new Uint8Array(await subtle.sign(HMAC, await proofKey(side), transcript)));
    },
    async verify(side, proof) {
      // WebCrypto compares the tags in constant time.
      if (await subtle.verify(HMAC, await proofKey(side), fromHex(proof), transcript)) return;
      throw new Refusal(CloseCode.wrongProof, `The ${side}'s proof is wrong: the secrets differ.`);
    },
  };
}
