import assert from 'node:assert';
import { createCipheriv, createHash, pbkdf2Sync } from 'node:crypto';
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

/** An unsigned certificate around an SPKI, with every optional field unless it is of version 1. */
export function certificate(spki, version = 3) {
  const algorithm = der(0x30, '06032b6570');
  const core = ['020107', algorithm, der(0x30), der(0x30), der(0x30), spki];
  const fields = version === 1 ? core : ['a003020102', ...core, '810100', '820100', der(0xa3)];
  return der(0x30, der(0x30, ...fields), algorithm, '030100');
}

export const PASSPHRASE = 'correct horse';

/** PKCS#8 under one round of PBES2. `claims` replaces parts of what the file says of itself. */
export function encrypted(pkcs8, claims = {}, passphrase = PASSPHRASE) {
  const [salt, iv] = [Buffer.alloc(8, 1), Buffer.alloc(16, 2)];
  const cipher = createCipheriv('aes-256-cbc', pbkdf2Sync(passphrase, salt, 1, 32, 'sha256'), iv);
  const { rounds = '01', length = '', hmac = '2a864886f70d0209', ivField = iv } = claims;
  const body = claims.body ?? Buffer.concat([cipher.update(pkcs8), cipher.final()]);
  const named = (oid, parameters) => der(0x30, der(0x06, oid), parameters);
  const pbkdf2 = der(0x30, der(0x04, salt), der(0x02, rounds), length, named(hmac, '0500'));
  const pbes2 = der(
    0x30,
    named('2a864886f70d01050c', pbkdf2),
    named('60864801650304012a', der(0x04, ivField)),
  );
  return der(0x30, named('2a864886f70d01050d', pbes2), der(0x04, body));
}

/** A compact JWE under one round of PBES2. `claims` replaces members of its header. */
export function encryptedJwk(json, claims = {}, bits = 256) {
  const encode = (bytes) => Buffer.from(bytes).toString('base64url');
  const [alg, salt] = [`PBES2-HS${2 * bits}+A${bits}KW`, 'the salt'];
  const members = { alg, enc: `A${bits}GCM`, p2s: encode(salt), p2c: 1, ...claims };
  const header = encode(JSON.stringify(members));
  const wrapper = pbkdf2Sync(PASSPHRASE, `${alg}\0${salt}`, 1, bits / 8, `sha${2 * bits}`);
  const [key, iv] = [Buffer.alloc(bits / 8, 1), Buffer.alloc(12, 2)];
  const run = (cipher, input) => Buffer.concat([cipher.update(input), cipher.final()]);
  const wrapped = run(createCipheriv(`id-aes${bits}-wrap`, wrapper, Buffer.alloc(8, 0xa6)), key);
  const gcm = createCipheriv(`aes-${bits}-gcm`, key, iv).setAAD(Buffer.from(header));
  return [header, ...[wrapped, iv, run(gcm, json), gcm.getAuthTag()].map(encode)].join('.');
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

export async function expectRejection(promise, code, words) {
  const error = await promise.then(
    () => expect.unreachable(`no refusal, where one saying "${words}" was due`),
    (reason) => reason,
  );
  checkRefusal(error);
  expect(error.message).toMatch(words);
  expect(error.code).toBe(code);
}

/** An X25519 pair from age-keygen, which protects nothing. */
export const CLASSICAL_IDENTITY =
  'AGE-SECRET-KEY-13802WSVVR778TWK30X9XJED5F94J7XWRCST4MPTE8EWGVTPEQLJQT9CYFV';
export const CLASSICAL_RECIPIENT = 'age1d8s6wm9prkmys3khce8a86r0kyc94vt9cdr69m0te9r267zdheps958qrz';
