import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { decryptSecretKey, encryptSecretKey, identifyKey } from 'lattice-kem/keys';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findOnPath } from '../../scripts/lib/process.js';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { have } from '../support/requirements.js';
import {
  encrypted,
  encryptedJwk,
  expectRefusal,
  expectRejection,
  hex,
  PASSPHRASE,
  pem,
  sample,
} from './samples.js';

const { kem, seed, secretKey, secret } = await sample('ML-KEM-768');
const plain = secret.write('der');
const decrypt = (input, passphrase = PASSPHRASE) => decryptSecretKey(kem, input, passphrase);

afterEach(() => vi.unstubAllGlobals());

test.each(['X-Wing', 'FrodoKEM-1344-AES', 'MLKEM1024-P384'])(
  'a key for %s comes back',
  async (name) => {
    const keys = await sample(name);
    const writing = encryptSecretKey(keys.kem, keys.secretKey, PASSPHRASE);
    keys.secretKey.destroy();
    const key = await decryptSecretKey(keys.kem, await writing, PASSPHRASE);
    expect(hex(key.export())).toBe(hex(keys.secret.bytes));
  },
);

test('each file has its own salt and IV, and 600,000 rounds of SHA-256 before AES-256', async () => {
  const layout =
    /06092a864886f70d01050c30250410(.{32})02030927c0300c06082a864886f70d02090500301d060960864801650304012a0410(.{32})/;
  const files = await Promise.all([0, 1].map(() => encryptSecretKey(kem, secretKey, PASSPHRASE)));
  const drawn = files.flatMap((file) =>
    layout.exec(hex(Buffer.from(file.split('-----')[2], 'base64'))).slice(1),
  );
  expect(new Set(drawn).size).toBe(4);
  expectRefusal(() => secret.read(files[0]), 'ERR_ENCRYPTED_KEY', 'decryptSecretKey');
  expectRefusal(() => identifyKey(files[0]), 'ERR_ENCRYPTED_KEY', 'decryptSecretKey');
});

test('a file opens under either spelling of its passphrase, whichever locked it', async () => {
  const spellings = ['caf\u00e9 \ud55c', 'cafe\u0301 \u1112\u1161\u11ab'];
  const mixed = 'caf\u00e9 \u1112\u1161\u11ab';
  for (const locking of [...spellings, mixed]) {
    for (const opening of locking === mixed ? [mixed] : [...spellings, mixed]) {
      const key = await decrypt(encrypted(plain, {}, locking), opening);
      expect(hex(key.exportSeed())).toBe(hex(seed));
    }
  }
});

const newest = findTool(NEWEST_NODE);

test.skipIf(!have(`Node ${NEWEST_NODE.version}`, newest))(
  'keys pass both ways with Node 26',
  async () => {
    // Node does not normalise, so it opens the file only if we composed the passphrase.
    const passphrase = 'p\u00e4ssw\u00f6rd 🔑';
    const program = `const [key, passphrase] = JSON.parse(fs.readFileSync(0));
    const options = { type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'other' };
    crypto.createPrivateKey({ key, passphrase }).export(options)`;
    const ours = await encryptSecretKey(kem, secretKey, passphrase.normalize('NFD'));
    const input = JSON.stringify([ours, passphrase]);
    const theirs = execFileSync(
      newest,
      ['--print', `const crypto = require('node:crypto'); ${program}`],
      { input },
    );
    expect(hex((await decrypt(theirs, 'other')).exportSeed())).toBe(hex(seed));
  },
);

// Not every OpenSSL has ML-KEM, but to name the X25519 key inside takes the same decryption.
describe.skipIf(!have('openssl', findOnPath('openssl')))("OpenSSL's", () => {
  const input = generateKeyPairSync('x25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  const write = (options, passphrase = PASSPHRASE) =>
    execFileSync('openssl', ['pkcs8', '-topk8', '-passout', `pass:${passphrase}`, ...options], {
      input,
    });
  const expectOpened = (opening) => expectRejection(opening, 'ERR_INVALID_KEY', 'key for X25519');

  test('default is read, also under an empty passphrase', async () => {
    await expectOpened(decrypt(write([])));
    await expectOpened(decrypt(write(['-outform', 'DER'], ''), ''));
  });

  test.each(['1', '224', '256', '384', '512', '512-224', '512-256'])(
    'SHA-%s is read with each AES',
    async (hash) => {
      for (const bits of [128, 192, 256]) {
        await expectOpened(
          decrypt(write(['-v2', `aes-${bits}-cbc`, '-v2prf', `hmacWithSHA${hash}`])),
        );
      }
    },
  );

  test('SHA-224 is refused without node:crypto', async () => {
    const file = write(['-v2prf', 'hmacWithSHA224']);
    const lookup = vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
    await expectRejection(decrypt(file), 'ERR_ENCRYPTED_KEY', 'this runtime lacks');
    lookup.mockRestore();
  });

  test.each([
    ['-scrypt', 'got scrypt'],
    ['-v2 des3', 'got the cipher 1.2.840.113549.3.7'],
    ['-v2 camellia-256-cbc', 'got the cipher'],
    ['-v1 PBE-SHA1-3DES', 'got the older scheme'],
  ])('%s is refused', (options, words) =>
    expectRejection(decrypt(write(options.split(' '))), 'ERR_ENCRYPTED_KEY', words),
  );
});

test('every wrong passphrase is called that, even if it leaves good padding', async () => {
  const file = encrypted(plain);
  for (let guess = 0; guess < 600; guess++) {
    await expectRejection(decrypt(file, `${guess}`), 'ERR_WRONG_PASSPHRASE', 'passphrase is wrong');
  }
  await expectRejection(decrypt(encrypted(Buffer.alloc(86, 7))), 'ERR_WRONG_PASSPHRASE', 'damaged');
});

test('bad parameters are refused before any derivation', async () => {
  vi.stubGlobal('crypto', {});
  for (const [claims, code, words] of [
    [{ rounds: '00989681' }, 'ERR_PARAMETERS_TOO_LARGE', '10 million'],
    [{ rounds: '7f'.repeat(200) }, 'ERR_PARAMETERS_TOO_LARGE', '10 million'],
    [{ rounds: '00989680' }, 'ERR_BACKEND_UNAVAILABLE', 'crypto.subtle'],
    [{ rounds: '00' }, 'ERR_INVALID_ENCODING', 'damaged'],
    [{ rounds: 'ff' }, 'ERR_INVALID_ENCODING', 'damaged'],
    [{ length: '020110' }, 'ERR_INVALID_ENCODING', 'damaged'],
    [{ ivField: '00' }, 'ERR_INVALID_ENCODING', 'damaged'],
    [{ body: '00' }, 'ERR_INVALID_ENCODING', 'whole AES blocks'],
    [{ hmac: '2a864886f70d0206' }, 'ERR_ENCRYPTED_KEY', 'the HMAC'],
  ]) {
    await expectRejection(decrypt(encrypted(plain, claims)), code, words);
  }
});

test('the key is found among other blocks, and the input is not needed after the call', async () => {
  const file = encrypted(plain, { length: '020120' });
  const block = pem('ENCRYPTED PRIVATE KEY', file);
  const opening = [decrypt(file), decrypt(pem('CERTIFICATE', '00') + block + block)];
  file.fill(0);
  for (const key of await Promise.all(opening)) expect(hex(key.exportSeed())).toBe(hex(seed));
});

test('a wrong file, scheme or passphrase argument is refused', async () => {
  const block = (key) => pem('ENCRYPTED PRIVATE KEY', encrypted(key.secret.write('der')));
  const xWing = await sample('X-Wing');
  const traditional = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
    type: 'sec1',
    format: 'pem',
    cipher: 'aes-256-cbc',
    passphrase: PASSPHRASE,
  });
  for (const [attempt, code, words] of [
    [() => decrypt(plain), 'ERR_INVALID_KEY', 'read it with readSecretKey'],
    [() => decrypt(block(xWing)), 'ERR_INVALID_KEY', 'got a secret key for X-Wing'],
    [() => decrypt(block(xWing) + block({ secret })), 'ERR_INVALID_KEY', 'got 2'],
    [() => decrypt(traditional), 'ERR_ENCRYPTED_KEY', 'traditional'],
    [() => decrypt(encrypted(plain), null), 'ERR_INVALID_TYPE', 'must be a string'],
    [() => encryptSecretKey(kem, secretKey), 'ERR_INVALID_TYPE', 'got undefined'],
    [() => encryptSecretKey(kem, secretKey, ''), 'ERR_INVALID_OPTION', 'empty'],
    [() => encryptSecretKey(kem, secretKey, '\ud800'), 'ERR_INVALID_ENCODING', 'surrogate'],
    [() => encryptSecretKey(kem, secretKey, 'a\ufffd'), 'ERR_INVALID_ENCODING', 'in UTF-8'],
  ]) {
    await expectRejection(attempt(), code, words);
  }
});

describe('an encrypted JWK', async () => {
  const nist = await sample('MLKEM768-P256');
  const json = JSON.stringify(nist.secret.write('jwk'));
  const good = encryptedJwk(json);
  const open = (input, passphrase = PASSPHRASE) => decryptSecretKey(nist.kem, input, passphrase);

  test.each([128, 192, 256])('with keys of %i bits is read among other text', async (bits) => {
    const wrapped = encryptedJwk(json, {}, bits).replace(/.{70}/g, '$&\r\n');
    const key = await open(
      `TOKEN=eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.e30.c2ln\nKEY="${wrapped}"\nA=b`,
    );
    expect(hex(key.export())).toBe(hex(nist.seed));
  });

  test('is named by the other readers', () => {
    expectRefusal(() => nist.secret.read(good), 'ERR_ENCRYPTED_KEY', 'decryptSecretKey');
    expectRefusal(() => identifyKey(good), 'ERR_ENCRYPTED_KEY', 'decryptSecretKey');
  });

  test('is refused when anything about it is wrong', async () => {
    await expectRejection(open(good, 'other'), 'ERR_WRONG_PASSPHRASE', 'wrong');
    const at = good.length - 100;
    const altered = good.slice(0, at) + (good[at] === 'A' ? 'B' : 'A') + good.slice(at + 1);
    for (const [input, code, words] of [
      [altered, 'ERR_WRONG_PASSPHRASE', 'damaged'],
      [good.slice(0, -2), 'ERR_INVALID_ENCODING', 'characters lost'],
      [good.slice(0, 300), 'ERR_INVALID_ENCODING', 'characters lost'],
      [encryptedJwk(json, { p2c: 10_000_001 }), 'ERR_PARAMETERS_TOO_LARGE', '10 million'],
      [encryptedJwk(json, { p2c: '1' }), 'ERR_INVALID_ENCODING', 'encrypted JWK'],
      [encryptedJwk(json, { enc: 'A128CBC-HS256' }), 'ERR_ENCRYPTED_KEY', 'AES-GCM'],
      [encryptedJwk(json, { zip: 'DEF' }), 'ERR_ENCRYPTED_KEY', 'zip'],
      [`${good}\n${encryptedJwk('{}')}`, 'ERR_INVALID_KEY', 'got 2'],
    ]) {
      await expectRejection(open(input), code, words);
    }
  });
});
