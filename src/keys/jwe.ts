// An encrypted JWK (RFC 7517, section 7): a compact JWE under PBES2 and AES-GCM (RFC 7518).
import { asciiBytes, concatBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import { asString, fromString } from '../formats/ascii.js';
import { decodeBase64, encodeBase64 } from '../formats/base64.js';
import { malformed } from '../formats/malformed.js';
import { withScratch } from '../formats/scratch.js';
import { type Derivation, deriveKey, randomBytes, SALT_BYTES, subtle } from './derive.js';

/** The rounds that OWASP's guide to password storage gives for SHA-512. */
const STRENGTH = { alg: 'PBES2-HS512+A256KW', enc: 'A256GCM', p2c: 210_000 };
const ALGORITHMS = ['PBES2-HS256+A128KW', 'PBES2-HS384+A192KW', STRENGTH.alg];
const CIPHERS = ['A128GCM', 'A192GCM', STRENGTH.enc];
const IV_BYTES = 12;
const TAG_BYTES = 16;

const damaged = () => malformed('an encrypted JWK', 'one with characters lost, added or changed');

function encode(bytes: Uint8Array): string {
  return withScratch((scratch) => asString(encodeBase64(bytes, 'base64url', scratch)));
}

function decode(text: unknown): OwnedBytes {
  return withScratch((scratch) => {
    const bytes =
      typeof text === 'string' && decodeBase64(fromString(text, scratch), 'base64url', scratch);
    if (bytes) return bytes.slice();
    throw damaged();
  });
}

/** The name of an algorithm holds the size of its hash, which is twice that of its key. */
function derivationOf(alg: string, rounds: number, salt: Uint8Array): Derivation {
  const bits = Number(alg.slice('PBES2-HS'.length, alg.indexOf('+')));
  const salted = concatBytes(asciiBytes(`${alg}\0`), salt);
  return { hash: `SHA-${bits}`, rounds, salt: salted, keyBytes: bits / 16 };
}

const gcm = (iv: OwnedBytes, header: string) => ({
  name: 'AES-GCM',
  iv,
  additionalData: asciiBytes(header),
});

export async function lockJwk(json: OwnedBytes, passphrase: string): Promise<string> {
  const [salt, iv] = [randomBytes(SALT_BYTES), randomBytes(IV_BYTES)];
  const members = { ...STRENGTH, p2s: encode(salt), cty: 'jwk+json' };
  const header = encode(asciiBytes(JSON.stringify(members)));
  const derivation = derivationOf(STRENGTH.alg, STRENGTH.p2c, salt);
  const wrapper = await deriveKey(passphrase, derivation, 'AES-KW');
  const key = await subtle().generateKey({ name: 'AES-GCM', length: 256 }, true, ['encrypt']);
  const wrapped = new Uint8Array(await subtle().wrapKey('raw', key, wrapper, 'AES-KW'));
  const sealed = new Uint8Array(await subtle().encrypt(gcm(iv, header), key, json));
  const parts = [wrapped, iv, sealed.subarray(0, -TAG_BYTES), sealed.subarray(-TAG_BYTES)];
  return [header, ...parts.map(encode)].join('.');
}

function readHeader(header: string): Derivation {
  let members: Record<string, unknown>;
  try {
    members = { ...JSON.parse(asString(decode(header))) };
  } catch {
    throw damaged();
  }
  const { alg, enc, p2c, p2s, zip, crit } = members;
  if (!ALGORITHMS.includes(alg as string) || !CIPHERS.includes(enc as string) || zip || crit) {
    throw new KemError(
      'ERR_ENCRYPTED_KEY',
      'Expected a JWK encrypted with PBES2 and AES-GCM, got another cipher, "zip" or "crit"',
    );
  }
  if (!Number.isInteger(p2c) || (p2c as number) < 1) throw damaged();
  return derivationOf(alg as string, p2c as number, decode(p2s));
}

/** Gives how to derive the key, and a function that decrypts with it or rejects. */
export function readLockedJwk(text: Uint8Array) {
  const [header = '', ...parts] = asString(text).split('.');
  const derivation = readHeader(header);
  const [wrapped, iv, ciphertext, tag] = parts.map(decode);
  if (!wrapped || !iv || !ciphertext || tag?.length !== TAG_BYTES) throw damaged();
  const decrypt = async (wrapper: CryptoKey) => {
    const key = await subtle().unwrapKey('raw', wrapped, wrapper, 'AES-KW', 'AES-GCM', false, [
      'decrypt',
    ]);
    const sealed = concatBytes(ciphertext, tag);
    return new Uint8Array(await subtle().decrypt(gcm(iv, header), key, sealed));
  };
  return { derivation, cipher: 'AES-KW' as const, decrypt };
}
