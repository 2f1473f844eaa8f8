import { inspect } from 'node:util';
import { ref } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { writeSecretKey } from 'lattice-kem/keys';
import { subtle, supports } from 'lattice-kem/webcrypto';
import { describe, expect, test } from 'vitest';
import { run } from '../../scripts/lib/process.js';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { hex } from '../hpke/support.js';
import { have } from '../support/requirements.js';
import { NAMES, runCalls } from './calls.mjs';

const newestNode = findTool(NEWEST_NODE);
const haveNewestNode = have(`Node ${NEWEST_NODE.version}`, newestNode);
const USAGES = ['encapsulateBits', 'decapsulateBits'];

/** Where Node departs from the draft, with what it gives. The manual lists the same rows. */
function nodeDifferences(name) {
  const accepted = expect.objectContaining({ tag: '[object CryptoKey]' });
  return {
    'export, seed of a public key': 'NotSupportedError',
    'export, private key as public': 'NotSupportedError',
    'JWK, a padded seed': accepted,
    'JWK, a plus': accepted,
    'JWK, a slash': accepted,
    [`supports ["encapsulateKey","${name}"]`]: false,
    [`supports ["decapsulateKey","${name}"]`]: false,
    ...(name.startsWith('ML-KEM')
      ? {
          'spki, a byte after it': accepted,
          'pkcs8, a byte after it': accepted,
          'pkcs8, with another public key': accepted,
        }
      : {
          'import, a detached seed': 'TypeError',
          'import, a detached buffer': 'TypeError',
          'bits, a detached ciphertext': 'TypeError',
        }),
  };
}

describe.each(NAMES)('%s', (name) => {
  test('every call ends as the draft says', async () => {
    const { results, departures } = await runCalls({ subtle, supports }, name);
    expect(departures).toEqual({});
    expect(results).toMatchObject({
      bits: { 2: true },
      key: { 1: true },
      'bits, then overwrite': true,
      'bits, an altered ciphertext': false,
      [`supports ["wrapKey","AES-KW","${name}"]`]: true,
      [`supports ["unwrapKey","HKDF","${name}"]`]: false,
    });
  });

  test.skipIf(!haveNewestNode)('and as it does in Node’s own WebCrypto', async () => {
    const stdout = await run(newestNode, ['tests/webcrypto/node-side.mjs', name]);
    const { results } = await runCalls({ subtle, supports }, name);
    expect(JSON.parse(stdout).results).toEqual({ ...results, ...nodeDifferences(name) });
  });
});

test('PKCS#8 with both forms must agree with itself, and one without the seed is not supported', async () => {
  const kem = await loadKem('ML-KEM-768');
  const { secretKey } = kem.generateKeyPair();
  const [both, expanded] = ['both', 'expanded'].map((form) =>
    writeSecretKey(kem, secretKey, 'der', { form }),
  );
  const read = (der) => subtle.importKey('pkcs8', der, 'ML-KEM-768', true, ['decapsulateBits']);
  expect(hex(await subtle.exportKey('raw-seed', await read(both)))).toBe(
    hex(secretKey.exportSeed()),
  );
  await expect(read(expanded)).rejects.toMatchObject({ name: 'NotSupportedError' });
  both[200] ^= 1;
  await expect(read(both)).rejects.toMatchObject({ name: 'DataError' });
});

test('a key shows no secret, cannot be cloned, and ignores changes to what it shows', async () => {
  const { privateKey } = await subtle.generateKey('ML-KEM-768', false, USAGES);
  expect(privateKey.constructor).toBe(CryptoKey);
  expect(() => JSON.stringify({ privateKey })).toThrow(/exportKey or wrapKey/);
  expect(inspect(privateKey, { depth: 9 })).toMatch(/^\D*ML-KEM-768\D*$/);
  expect(() => structuredClone({ privateKey })).toThrow(/could not be cloned/);

  expect(() => Object.defineProperty(privateKey, 'extractable', { value: true })).toThrow();
  privateKey.usages.push('decapsulateKey');
  const call = subtle.decapsulateKey(
    'ML-KEM-768',
    privateKey,
    new Uint8Array(1088),
    'HKDF',
    false,
    ['deriveBits'],
  );
  await expect(call).rejects.toMatchObject({ name: 'InvalidAccessError' });
});

test('keys work behind a Proxy, and methods without their object', async () => {
  const { generateKey, encapsulateBits, decapsulateBits } = ref(subtle).value;
  const pair = ref(await generateKey('MLKEM768-X25519', false, USAGES)).value;
  const sent = await encapsulateBits('MLKEM768-X25519', new Proxy(pair.publicKey, {}));
  expect(hex(await decapsulateBits('MLKEM768-X25519', pair.privateKey, sent.ciphertext))).toBe(
    hex(sent.sharedKey),
  );
});

test('other algorithms and their keys pass to the platform', async () => {
  const bytes = new Uint8Array(32).fill(1);
  const gcm = { name: 'AES-GCM', iv: bytes.subarray(0, 12) };
  const key = await subtle.importKey('raw-secret', bytes, 'AES-GCM', true, ['encrypt', 'decrypt']);
  expect(hex(await subtle.decrypt(gcm, key, await crypto.subtle.encrypt(gcm, key, bytes)))).toBe(
    hex(bytes),
  );
  expect(hex(await subtle.exportKey('raw-secret', key))).toBe(hex(bytes));
  expect(await subtle.digest('SHA-256', bytes)).toEqual(
    await crypto.subtle.digest('SHA-256', bytes),
  );

  const ecdsa = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const { privateKey, publicKey } = await subtle.generateKey(ecdsa, false, ['sign', 'verify']);
  expect(
    await subtle.verify(ecdsa, publicKey, await subtle.sign(ecdsa, privateKey, bytes), bytes),
  ).toBe(true);
  await expect(subtle.generateKey('X-Wing', true, ['sign'])).rejects.toMatchObject({
    name: 'NotSupportedError',
  });
});

test('importing it changes no global', () => {
  expect(crypto.subtle).not.toBe(subtle);
  expect(Object.keys(crypto.subtle)).toEqual([]);
  expect(crypto.subtle.generateKey).toBe(SubtleCrypto.prototype.generateKey);
});

test.each([
  [{ name: 'ECDSA', namedCurve: 'P-256' }, ['sign', 'verify']],
  [{ name: 'ECDH', namedCurve: 'P-384' }, ['deriveBits']],
  ['Ed25519', ['sign', 'verify']],
  ['x25519', ['deriveBits']],
])(
  'raw-public is raw for %j, in all four methods that take a format',
  async (algorithm, usages) => {
    const { publicKey } = await subtle.generateKey(algorithm, false, usages);
    const raw = await crypto.subtle.exportKey('raw', publicKey);
    const aes = await subtle.generateKey({ name: 'AES-GCM', length: 256 }, false, [
      'wrapKey',
      'unwrapKey',
    ]);
    const gcm = { name: 'AES-GCM', iv: new Uint8Array(12) };
    const imported = await subtle.importKey('raw-public', raw, algorithm, true, []);
    const wrapped = await subtle.wrapKey('raw-public', imported, aes, gcm);
    const back = await subtle.unwrapKey('raw-public', wrapped, aes, gcm, algorithm, true, []);
    expect(hex(await subtle.exportKey('raw-public', back))).toBe(hex(raw));
    await expect(subtle.importKey('raw-secret', raw, algorithm, true, [])).rejects.toThrow();
  },
);

test('a loop of awaited calls lets the event loop turn', async () => {
  const { publicKey, privateKey } = await subtle.generateKey('ML-KEM-512', false, USAGES);
  const { ciphertext } = await subtle.encapsulateBits('ML-KEM-512', publicKey);
  for (const call of [
    () => subtle.encapsulateBits('ML-KEM-512', publicKey),
    () => subtle.decapsulateBits('ML-KEM-512', privateKey, ciphertext),
  ]) {
    let turned = false;
    setTimeout(() => {
      turned = true;
    });
    for (let calls = 0; calls < 100_000 && !turned; calls++) await call();
    expect(turned).toBe(true);
  }
});

test.skipIf(!haveNewestNode)(
  'a KEM key that the platform made stays with the platform',
  async () => {
    const program = `import { subtle } from 'lattice-kem/webcrypto';
    const name = 'MLKEM768-X25519';
    const { privateKey } = await crypto.subtle.generateKey(name, false, ['decapsulateBits']);
    const theirs = structuredClone(await subtle.getPublicKey(privateKey, []));
    const raw = await subtle.exportKey('raw-public', theirs);
    const ours = await subtle.importKey('raw-public', raw, name, true, ['encapsulateBits']);
    const { sharedKey, ciphertext } = await subtle.encapsulateBits(name, ours);
    const secrets = [sharedKey, await subtle.decapsulateBits(name, privateKey, ciphertext)];
    console.log(secrets.map((secret) => Buffer.from(secret).toString('hex')).join());`;
    const output = await run(newestNode, ['--input-type=module', '--eval', program]);
    expect(output).toMatch(/^(\w{64}),\1\n$/);
  },
);
