import * as hybrids from '@noble/post-quantum/hybrid.js';
import * as mlKems from '@noble/post-quantum/ml-kem.js';
import { KemError } from 'lattice-kem';
import * as exported from 'lattice-kem/noble';
import { describe, expect, test } from 'vitest';
import { seededBytes } from './support/random.js';

const entry = { ...exported };
const noble = { ...mlKems, ...hybrids };
const ML_KEMS = ['ml_kem512', 'ml_kem768', 'ml_kem1024'];
const HYBRIDS = ['ml_kem768_x25519', 'ml_kem768_p256', 'ml_kem1024_p384'];

function edited(bytes, at, ...values) {
  const copy = bytes.slice();
  copy.set(values, at < 0 ? bytes.length + at : at);
  return copy;
}

function detached(bytes) {
  const copy = bytes.slice();
  structuredClone(copy, { transfer: [copy.buffer] });
  return copy;
}

/** Good and bad forms of one argument. */
const variantsOf = (bytes) => ({
  'a Buffer at an offset': Buffer.concat([Buffer.of(1), bytes]).subarray(1),
  'one byte short': bytes.slice(1),
  'one byte long': Uint8Array.of(...bytes, 0),
  empty: new Uint8Array(0),
  'the length of a seed': bytes.slice(0, 64),
  detached: detached(bytes),
  'an ArrayBuffer': bytes.slice().buffer,
  'a DataView': new DataView(bytes.buffer),
  'an Int8Array': new Int8Array(bytes),
  'an array': [...bytes],
  text: 'a'.repeat(bytes.length),
  null: null,
  'ending in zeros': edited(bytes, -32, ...new Uint8Array(32)),
  'ending in ones': edited(bytes, -32, ...new Uint8Array(32).fill(0xff)),
  'its first bit flipped': edited(bytes, 0, bytes[0] ^ 1),
});

/** Makes the call on noble and on the entry, which must give the same bytes or both throw. */
function expectAlike(name, call, label = '') {
  const [expected, actual] = [noble, entry].map((library) => {
    try {
      return call(library[name]);
    } catch (error) {
      if (library === entry && !(error instanceof KemError)) throw error;
      return 'thrown';
    }
  });
  expect(actual, label).toEqual(expected);
  return actual;
}

function exchangeFor(name, round = 0) {
  const { lengths, keygen, encapsulate } = noble[name];
  const seed = seededBytes(`${name} seed ${round}`, lengths.seed);
  const coins = seededBytes(`${name} coins ${round}`, lengths.msgRand);
  const pair = keygen(seed);
  return { seed, coins, ...pair, ...encapsulate(pair.publicKey, coins) };
}

describe.each([...ML_KEMS, ...HYBRIDS])('%s', (name) => {
  const { seed, coins, publicKey, secretKey, cipherText } = exchangeFor(name);

  test("has noble's members, and is frozen", () => {
    const ours = entry[name];
    expect(Object.keys(ours).sort()).toEqual(Object.keys(noble[name]).sort());
    expect([ours.lengths, ours.info]).toEqual([noble[name].lengths, noble[name].info]);
    expect([ours, ours.lengths].every(Object.isFrozen)).toBe(true);
  });

  test("gives noble's bytes on seeded inputs, and changes none of them", () => {
    const { keygen, getPublicKey, encapsulate, decapsulate } = entry[name];
    for (let round = 0; round < 3; round++) {
      const given = exchangeFor(name, round);
      const { seed, coins, publicKey, secretKey, cipherText, sharedSecret } =
        structuredClone(given);
      expect(keygen(given.seed)).toEqual({ publicKey, secretKey });
      expect(getPublicKey(given.secretKey)).toEqual(publicKey);
      expect(encapsulate(given.publicKey, given.coins)).toEqual({ cipherText, sharedSecret });
      expect(decapsulate(given.cipherText, given.secretKey)).toEqual(sharedSecret);
      expect(given).toEqual({ seed, coins, publicKey, secretKey, cipherText, sharedSecret });
    }
  });

  test('draws fresh randomness where none is given', () => {
    const { keygen, encapsulate } = entry[name];
    const pair = keygen();
    const sent = encapsulate(pair.publicKey);
    expect(noble[name].decapsulate(sent.cipherText, pair.secretKey)).toEqual(sent.sharedSecret);
    expect(keygen().secretKey).not.toEqual(pair.secretKey);
    expect(encapsulate(pair.publicKey).sharedSecret).not.toEqual(sent.sharedSecret);
  });

  test.each([
    ['keygen', 'seed', seed, (kem, value) => kem.keygen(value)],
    ['getPublicKey', 'key', secretKey, (kem, value) => kem.getPublicKey(value)],
    ['encapsulate', 'key', publicKey, (kem, value) => kem.encapsulate(value, coins)],
    ['encapsulate', 'randomness', coins, (kem, value) => kem.encapsulate(publicKey, value)],
    ['decapsulate', 'ciphertext', cipherText, (kem, value) => kem.decapsulate(value, secretKey)],
    ['decapsulate', 'key', secretKey, (kem, value) => kem.decapsulate(cipherText, value)],
  ])('%s treats each odd %s as noble does', (_, __, good, call) => {
    for (const [label, value] of Object.entries(variantsOf(good))) {
      expectAlike(name, (kem) => call(kem, value), label);
    }
  });

  test('throws, as noble does, for an unreduced public key and for a missing key', () => {
    for (const call of [
      (kem) => kem.encapsulate(edited(publicKey, 0, 0xff, 0xff)),
      (kem) => kem.encapsulate(),
      (kem) => kem.getPublicKey(),
      (kem) => kem.decapsulate(cipherText),
    ]) {
      expect(expectAlike(name, call)).toBe('thrown');
    }
  });
});

describe.each(ML_KEMS)('%s', (name) => {
  const { coins, publicKey, secretKey, cipherText, sharedSecret } = exchangeFor(name);
  const wrongHash = edited(secretKey, -40, secretKey.at(-40) ^ 1);

  test('prepare gives the same bytes, from its own copy of the key', () => {
    const copy = publicKey.slice();
    const prepared = entry[name].prepare(copy);
    copy.fill(0);
    expect(Object.keys(prepared)).toEqual(Object.keys(noble[name].prepare(publicKey)));
    expect(prepared.publicKey).toEqual(publicKey);
    expect(prepared.encapsulate(coins)).toEqual({ cipherText, sharedSecret });
    const sent = prepared.encapsulate();
    expect(prepared.decapsulate(sent.cipherText, secretKey)).toEqual(sent.sharedSecret);
  });

  test('throws, as noble does, for a bad hash, a bad prepared key, another pair and after clean', () => {
    const cleaned = (kem) => {
      const prepared = kem.prepare(publicKey);
      prepared.clean();
      prepared.clean();
      return prepared;
    };
    for (const call of [
      (kem) => kem.decapsulate(cipherText, wrongHash),
      (kem) => kem.prepare(edited(publicKey, 0, 0xff, 0xff)),
      (kem) => kem.prepare(publicKey.slice(1)),
      (kem) => kem.prepare(publicKey).decapsulate(cipherText, wrongHash),
      (kem) => kem.prepare(publicKey).decapsulate(cipherText, kem.keygen().secretKey),
      (kem) => cleaned(kem).encapsulate(),
      (kem) => cleaned(kem).decapsulate(cipherText, secretKey),
    ]) {
      expect(expectAlike(name, call), `${call}`).toBe('thrown');
    }
  });

  test('refuses an unreduced secret key, which noble takes', () => {
    expect(() => entry[name].decapsulate(cipherText, edited(secretKey, 0, 0xff, 0xff))).toThrow(
      /below the modulus/,
    );
  });
});

test('the earlier names are the same objects', () => {
  expect(entry.XWing).toBe(entry.ml_kem768_x25519);
  expect(entry.MLKEM768X25519).toBe(entry.ml_kem768_x25519);
  expect(entry.MLKEM768P256).toBe(entry.ml_kem768_p256);
  expect(entry.MLKEM1024P384).toBe(entry.ml_kem1024_p384);
});
