import { inspect } from 'node:util';
import { ref } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { writeSecretKey } from 'lattice-kem/keys';
import { subtle, supports } from 'lattice-kem/webcrypto';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { run } from '../../scripts/lib/process.js';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { hex } from '../hpke/support.js';
import { have } from '../support/requirements.js';
import { NAMES, runCalls } from './calls.mjs';

const newestNode = findTool(NEWEST_NODE);
const haveNewestNode = have(`Node ${NEWEST_NODE.version}`, newestNode);
const USAGES = ['encapsulateBits', 'decapsulateBits'];

afterEach(() => vi.unstubAllGlobals());

/** Where Node departs from the draft, with what it gives. */
function nodeDifferences(name) {
  return {
    'export, seed of a public key': 'NotSupportedError',
    'export, private key as public': 'NotSupportedError',
    [`supports ["encapsulateKey","${name}"]`]: false,
    [`supports ["decapsulateKey","${name}"]`]: false,
  };
}

describe.each(NAMES)('%s', (name) => {
  test('every call ends as the draft says', async () => {
    const { results, departures } = await runCalls({ subtle, supports }, name);
    expect(departures).toEqual({});
    expect([results.bits[2], results.key[1], results['bits, an altered ciphertext']]).toEqual([
      true,
      true,
      false,
    ]);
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

test('without crypto.subtle the KEMs still work, and the rest says what is missing', async () => {
  vi.stubGlobal('crypto', { getRandomValues: crypto.getRandomValues.bind(crypto) });
  vi.stubGlobal('CryptoKey', undefined);
  const { publicKey } = await subtle.generateKey('ML-KEM-512', false, USAGES);
  expect((await subtle.encapsulateBits('ML-KEM-512', publicKey)).sharedKey.byteLength).toBe(32);
  await expect(subtle.digest('SHA-256', new Uint8Array(1))).rejects.toMatchObject({
    name: 'NotSupportedError',
    message: expect.stringContaining('https:'),
  });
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
