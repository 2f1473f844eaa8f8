import { loadKem } from 'lattice-kem';
import { createRecipient, createSender, deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import { afterEach, expect, test, vi } from 'vitest';
import { failure, text } from './support.js';

const kem = await loadKem('X-Wing');
const { publicKey, secretKey } = kem.generateKeyPair();
const sealed = await seal(kem, publicKey, 'hello');
const enc = sealed.subarray(0, kem.lengths.ciphertext);
const bytes = (length) => new Uint8Array(length).fill(1);

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

/** Each of the four calls that take options. */
function calls(scheme, options) {
  return [
    seal(scheme, publicKey, 'hello', options),
    open(scheme, secretKey, sealed, options),
    createSender(scheme, publicKey, options),
    createRecipient(scheme, secretKey, enc, options),
  ];
}

async function expectAll(promises, code, message) {
  const reasons = (await Promise.allSettled(promises)).map(({ reason }) => reason);
  for (const reason of reasons) expect(reason).toMatchObject(failure(code, message));
}

test.each([
  [null, 'ERR_INVALID_TYPE', /options must be a plain object/],
  ['info', 'ERR_INVALID_TYPE', /options must be a plain object/],
  [Promise.resolve({ info: 'a' }), 'ERR_INVALID_TYPE', /await it first/],
  [{ psk: Promise.resolve() }, 'ERR_INVALID_TYPE', /await it first/],
  [{ inf: 'a' }, 'ERR_INVALID_OPTION', /Unknown option "inf"/],
  [{ kdf: 'TurboSHAKE128' }, 'ERR_INVALID_OPTION', /kdf must be one of HKDF-SHA256, /],
  [{ kdf: 'constructor' }, 'ERR_INVALID_OPTION', /kdf must be one of/],
  [{ aead: 1 }, 'ERR_INVALID_OPTION', /aead must be one of .* got a number/],
  [{ kemId: 0x647a }, 'ERR_INVALID_OPTION', /registered id 0x647a/],
  [{ info: 5 }, 'ERR_INVALID_TYPE', /info must be a string/],
  [{ info: null }, 'ERR_INVALID_TYPE', /info must be a string/],
  [{ info: '\ud800' }, 'ERR_INVALID_ENCODING', /lone surrogate/],
  [{ kdf: 'SHAKE128', info: bytes(65_536) }, 'ERR_INVALID_LENGTH', /info must be at most 65535/],
  [{ psk: bytes(32) }, 'ERR_INVALID_TYPE', /psk must be { key, id }/],
  [{ psk: null }, 'ERR_INVALID_TYPE', /psk must be/],
  [{ psk: { key: bytes(32) } }, 'ERR_INVALID_TYPE', /psk.id must be/],
  [{ psk: { key: 'a password'.repeat(4), id: 'a' } }, 'ERR_INVALID_TYPE', /psk.key must be/],
  [{ psk: { key: bytes(31), id: 'a' } }, 'ERR_INVALID_LENGTH', /psk.key must be at least 32/],
  [{ psk: { key: bytes(32), id: '' } }, 'ERR_INVALID_LENGTH', /psk.id must be at least 1/],
  [{ psk: { key: bytes(32), id: 'a', ID: 'b' } }, 'ERR_INVALID_OPTION', /"ID"/],
  [{ kdf: 'SHAKE256', psk: { key: bytes(65_536), id: 'a' } }, 'ERR_INVALID_LENGTH', /at most/],
])('bad options are refused, case %#', (options, code, message) =>
  expectAll(calls(kem, options), code, message),
);

test('a context refuses aad as an option, where it would protect nothing', () =>
  expectAll(
    calls(kem, { aad: 'a' }).filter((call, index) => call.catch(() => {}) && index > 1),
    'ERR_INVALID_OPTION',
    /"aad"/,
  ));

test('the first argument must be a Kem', async () => {
  await expectAll(calls(loadKem('X-Wing')), 'ERR_INVALID_TYPE', /await it first/);
  expect(() => deriveKeyPair('X-Wing', bytes(32))).toThrow(/must be a Kem/);
});

test.each([
  ['NewHope-1024-CPA', /single-use/],
  ['X25519+NewHope-USENIX', /single-use/],
  ['eFrodoKEM-640-AES', /may take only/],
  ['X25519MLKEM768', /malleable/],
])('%s cannot hold an HPKE key', async (name, reason) => {
  const unfit = await loadKem(name);
  await expectAll(calls(unfit, { kemId: 0xff00 }), 'ERR_UNSUPPORTED_SCHEME', reason);
  expect(() => deriveKeyPair(unfit, bytes(32), { kemId: 0xff00 })).toThrow(reason);
});

test.each([undefined, -1, 1.5, 65_536, Number.NaN, '65'])(
  'a scheme with no registered id refuses the kemId %o',
  async (kemId) => {
    const other = await loadKem('NewHope-512-CCA');
    await expectAll(calls(other, { kemId }), 'ERR_INVALID_OPTION', /no registered id/);
    expect(() => deriveKeyPair(other, bytes(32), { kemId })).toThrow(/no registered id/);
  },
);

test('mistakes in an argument keep their own codes', async () => {
  const destroyed = kem.generateKeyPair().secretKey;
  destroyed.destroy();
  const foreign = (await loadKem('ML-KEM-768')).generateKeyPair().secretKey;
  for (const [call, code] of [
    [() => seal(kem, publicKey), 'ERR_INVALID_TYPE'],
    [() => seal(kem, publicKey, { a: 1 }), 'ERR_INVALID_TYPE'],
    [() => seal(kem, publicKey.subarray(1), 'a'), 'ERR_INVALID_LENGTH'],
    [() => seal(kem, publicKey.slice().fill(0, 1184), 'a'), 'ERR_INVALID_KEY'],
    [() => open(kem, secretKey, 'text'), 'ERR_INVALID_TYPE'],
    [() => open(kem, publicKey, sealed), 'ERR_INVALID_TYPE'],
    [() => open(kem, destroyed, sealed), 'ERR_KEY_DESTROYED'],
    [() => open(kem, foreign, sealed), 'ERR_INVALID_KEY'],
    [() => createRecipient(kem, secretKey, sealed), 'ERR_INVALID_LENGTH'],
    [() => createRecipient(kem, secretKey, enc.slice().fill(0, 1088)), 'ERR_INVALID_CIPHERTEXT'],
    [async () => deriveKeyPair(kem, 'password'), 'ERR_INVALID_TYPE'],
    [async () => deriveKeyPair(kem, bytes(32), { kdf: 'SHAKE256' }), 'ERR_INVALID_OPTION'],
  ]) {
    await expect(call(), `${call}`).rejects.toMatchObject(failure(code));
  }
});

test.each(['MLKEM768-P256', 'MLKEM1024-P384'])('%s refuses a point off its curve', async (name) => {
  const nist = await loadKem(name);
  const pair = nist.generateKeyPair();
  const message = await seal(nist, pair.publicKey, 'hello');
  const end = nist.lengths.ciphertext;
  message[end - 1] ^= 1;
  pair.publicKey[pair.publicKey.length - 1] ^= 1;
  await expectAll([seal(nist, pair.publicKey, 'a')], 'ERR_INVALID_KEY');
  await expectAll([open(nist, pair.secretKey, message)], 'ERR_AUTHENTICATION_FAILED');
  await expectAll(
    [createRecipient(nist, pair.secretKey, message.subarray(0, end))],
    'ERR_INVALID_CIPHERTEXT',
  );
});

test('export-only neither seals nor opens', async () => {
  const options = { aead: 'export-only' };
  const [sealing, opening, sender, recipient] = calls(kem, options);
  await expectAll(
    [sealing, opening, sender.then((it) => it.seal('a')), recipient.then((it) => it.open(sealed))],
    'ERR_INVALID_OPTION',
    /export-only/,
  );
});

test.each([
  ['HKDF-SHA256', 8160],
  ['HKDF-SHA512', 16_320],
  ['SHAKE128', 65_535],
])('%s exports up to %i bytes', async (kdf, most) => {
  const sender = await createSender(kem, publicKey, { kdf });
  await expectAll(
    [most + 1, -1, 0.5, Number.NaN].map((length) => sender.export('', length)),
    'ERR_INVALID_LENGTH',
  );
  await expectAll([sender.export('', '32'), sender.export(32)], 'ERR_INVALID_TYPE');
  expect((await sender.export('', most)).length).toBe(most);
});

test('without crypto.subtle, the error names the cipher that still works', async () => {
  vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
  vi.stubGlobal('crypto', { getRandomValues: crypto.getRandomValues.bind(crypto) });
  await expectAll(calls(kem), 'ERR_BACKEND_UNAVAILABLE', /ChaCha20-Poly1305.*https:/);
  const options = { aead: 'ChaCha20-Poly1305' };
  expect(text(await open(kem, secretKey, await seal(kem, publicKey, 'a', options), options))).toBe(
    'a',
  );
});

test('the shared secret is wiped, even if the kernels cannot load', async () => {
  const secrets = [];
  const encapsulateAsync = async (key) => {
    const result = kem.encapsulate(key);
    secrets.push(result.sharedSecret);
    return result;
  };
  const absent = process.arch === 'arm64' ? 'native-avx2' : 'native-neon';
  await seal({ ...kem, encapsulateAsync }, publicKey, 'a');
  await seal({ ...kem, encapsulateAsync, backend: 'wasm' }, publicKey, 'a');
  await expectAll(
    [seal({ ...kem, encapsulateAsync, backend: absent }, publicKey, 'a')],
    'ERR_BACKEND_UNAVAILABLE',
  );
  expect(secrets).toEqual(Array(3).fill(new Uint8Array(32)));
});
