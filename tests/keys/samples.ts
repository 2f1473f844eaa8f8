import assert from 'node:assert';
import { createHash } from 'node:crypto';
import { KemError, loadKem } from 'lattice-kem';
import { readPublicKey, readSecretKey, writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { expect } from 'vitest';

export const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** A fixed key pair that protects nothing, and its files. */
export async function sample(name, label = name) {
  const kem = await loadKem(name);
  const seed = createHash('shake128', { outputLength: kem.lengths.seed })
    .update(`sample-key:${label}`)
    .digest();
  const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
  return {
    kem,
    seed,
    publicKey,
    secretKey,
    public: {
      write: (format) => writePublicKey(kem, publicKey, format),
      read: (input) => readPublicKey(kem, input),
      bytes: publicKey,
    },
    secret: {
      write: (format, form) => writeSecretKey(kem, secretKey, format, { form }),
      read: (input) => readSecretKey(kem, input),
      bytes: secretKey.export(),
    },
  };
}

export type Sample = Awaited<ReturnType<typeof sample>>;
export type SampleKey = Sample['public' | 'secret'];

/** PEM and DER written apart from the package, to build what it would not. */
export function pem(label, der) {
  const body = Buffer.from(der)
    .toString('base64')
    .replace(/.{1,64}/g, '$&\n');
  return `-----BEGIN ${label}-----\n${body}-----END ${label}-----\n`;
}

export function der(tag, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part, 'hex')));
  const size = content.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), content]);
}

/** Checks what holds for every refusal: a short KemError with nothing in it like key material. */
export function checkRefusal(error) {
  if (!(error instanceof KemError)) throw error;
  const { message, cause } = error;
  assert(message.length < 320 && !/[A-Za-z0-9+/]{20}/.test(message) && !cause, message);
}

export function expectRefusal(attempt, code, words) {
  try {
    attempt();
  } catch (error) {
    checkRefusal(error);
    expect(error.message).toMatch(words);
    expect(error.code).toBe(code);
    return;
  }
  expect.unreachable(`no refusal, where one saying "${words}" was due`);
}
