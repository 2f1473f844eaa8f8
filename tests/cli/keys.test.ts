import { loadKem } from 'lattice-kem';
import {
  decryptSecretKey,
  fingerprint,
  identifyKey,
  readPublicKey,
  readSecretKey,
} from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { certificate, encrypted, hex, PASSPHRASE, sample } from '../keys/samples.js';
import { workspace } from './support.js';

const keys = await sample('X-Wing');
const [publicPem, secretPem] = [keys.public.write('pem'), keys.secret.write('pem')];

describe('keygen', () => {
  test.each([
    ['', 'X-Wing', 'pem', 'pem'],
    ['--format age', 'X-Wing', 'age', 'age'],
    ['--scheme frodokem-976-aes --format der', 'FrodoKEM-976-AES', 'der', 'pem'],
    ['--scheme MLKEM768-P256', 'MLKEM768-P256', 'jwk', 'jwk'],
  ])(
    '%s makes a private file, and prints its public key',
    async (args, scheme, format, printed) => {
      const { ok, read, mode, list } = workspace();
      const { stdout } = await ok(`umask 0; lk keygen -o key ${args}`);
      expect([list(), mode('key')]).toEqual([['key'], 0o600]);
      expect(identifyKey(read('key'))).toEqual({ scheme, kind: 'secret', format });
      expect(identifyKey(stdout).format).toBe(printed);
      const kem = await loadKem(scheme);
      const publicKey = kem.getPublicKey(readSecretKey(kem, read('key')));
      expect(hex(readPublicKey(kem, stdout).export())).toBe(hex(publicKey));
      expect((await ok('lk pubkey - < key')).stdout).toBe(stdout);
    },
  );

  test.each([
    ['NewHope-512-CCA', 'for research'],
    ['eFrodoKEM-640-AES', '255 ciphertexts'],
  ])('warns of %s', async (scheme, words) => {
    const { code, stderr } = await workspace().sh(`lk keygen -o key --scheme ${scheme}`);
    expect([code, stderr]).toEqual([0, expect.stringContaining(words)]);
  });

  test('prints the secret key alone for -o -, and warns if others can read where it goes', async () => {
    const { sh, read } = workspace();
    expect((await sh('umask 022; lk keygen -o - > key')).stderr).toContain('other users can read');
    expect(`${read('key')}`).toMatch(
      /^-----BEGIN PRIVATE KEY-----[^-]+-----END PRIVATE KEY-----\n$/,
    );
  });
});

describe('a secret file', () => {
  /** Makes the command meet a file system on which `change` has been made to node:fs. */
  const patched = (change) => ({ 'patch.cjs': `const fs = require('node:fs'); ${change}` });
  const KEYGEN = 'NODE_OPTIONS="--require ./patch.cjs" lk keygen -o key';
  const NO_LINKS = "fs.linkSync = () => { throw Object.assign(new Error(), { code: 'EPERM' }); };";

  test('replaces no file, and follows no link', async () => {
    const { fails, read, list } = workspace({ key: secretPem });
    await fails('lk keygen -o key', 1, 'already exists');
    await fails('lk convert key --format jwk -o key', 1, 'already exists');
    await fails('ln -s elsewhere link; lk keygen -o link', 1, 'already exists');
    expect([`${read('key')}`, list()]).toEqual([secretPem, ['key', 'link']]);
  });

  test.each([
    ['with', ''],
    ['without', NO_LINKS],
  ])('replaces none that appears meanwhile, %s hard links', async (_how, links) => {
    const rival = "fs.fsyncSync = () => fs.writeFileSync('key', 'rival');";
    const { fails, read, list } = workspace(patched(links + rival));
    await fails(KEYGEN, 1, 'already exists');
    expect([`${read('key')}`, list()]).toEqual(['rival', ['key', 'patch.cjs']]);
  });

  test.each([
    ['without hard links', NO_LINKS],
    ['through an interrupt', "fs.fsyncSync = () => process.kill(process.pid, 'SIGINT');"],
  ])('is written whole %s', async (_how, change) => {
    const { ok, read, mode, list } = workspace(patched(change));
    await ok(KEYGEN);
    expect(identifyKey(read('key')).kind).toBe('secret');
    expect([list(), mode('key')]).toEqual([['key', 'patch.cjs'], 0o600]);
  });

  test('is not begun where it cannot be finished', async () => {
    const { fails, list } = workspace();
    await fails('ulimit -f 8; lk keygen -o key --scheme FrodoKEM-976-AES', 1, 'file too large');
    await fails('lk keygen -o absent/key --passphrase', 1, 'create absent/key: no such file');
    await fails('lk keygen -o key --passphrase', 1, 'set LATTICE_KEM_PASSPHRASE');
    await fails('LATTICE_KEM_PASSPHRASE= lk keygen -o key --passphrase', 1, 'set, but empty');
    expect(list()).toEqual([]);
  });
});

test('convert takes each kind of key through every format and back', async () => {
  const { ok } = workspace();
  const chain = ['der', 'raw', 'hex', 'jwk', 'age', 'pem'].map(
    (format) => `lk convert - --scheme x-wing --format ${format}`,
  );
  for (const file of [publicPem, secretPem]) {
    expect((await ok(chain.join(' | '), file)).stdout).toBe(file);
  }
});

test('convert backs a key up under a passphrase, and restores it', async () => {
  const { ok, sh, fails, read, mode } = workspace({ key: secretPem, pub: publicPem });
  const withPassphrase = `LATTICE_KEM_PASSPHRASE='${PASSPHRASE}' lk`;
  await ok(`${withPassphrase} convert key --passphrase -o backup`);
  const key = await decryptSecretKey(keys.kem, read('backup'), PASSPHRASE);
  expect(hex(key.export())).toBe(hex(keys.seed));
  const { stderr } = await sh(`${withPassphrase} convert backup --format pem -o restored`);
  expect(stderr).toContain('has no passphrase');
  expect([`${read('restored')}`, mode('backup'), mode('restored')]).toEqual([
    secretPem,
    0o600,
    0o600,
  ]);
  await fails(`${withPassphrase} convert pub --passphrase`, 2, 'needs a secret key');
});

test('a passphrase is changed only to one that was given for that', async () => {
  const { ok, fails, read } = workspace({ old: encrypted(keys.secret.write('der')) });
  const line = `LATTICE_KEM_PASSPHRASE='${PASSPHRASE}' lk convert old --passphrase -o new`;
  await fails(line, 1, 'set LATTICE_KEM_NEW_PASSPHRASE');
  await ok(`LATTICE_KEM_NEW_PASSPHRASE=other ${line}`);
  expect(hex((await decryptSecretKey(keys.kem, read('new'), 'other')).export())).toBe(
    hex(keys.seed),
  );
});

test('a passphrase that is not UTF-8 locks nothing, and opens what it locked with a warning', async () => {
  const old = encrypted(keys.secret.write('der'), {}, '\ufffd'.repeat(3));
  const { sh, fails } = workspace({ old });
  const koi8 = `LATTICE_KEM_PASSPHRASE=$(printf '\\313\\317\\324') lk`;
  await fails(`${koi8} keygen -o key --passphrase`, 1, 'in UTF-8');
  const { stdout, stderr } = await sh(`${koi8} pubkey old`);
  expect([stdout, stderr]).toEqual([publicPem, expect.stringContaining('lock it again')]);
});

test('a scheme with no OID is locked as a JWK, and a JWK keeps its JOSE name', async () => {
  const { secret, ...nist } = await sample('MLKEM768-P256');
  const { ok, read } = workspace({
    key: JSON.stringify({ ...secret.write('jwk'), alg: 'HPKE-8' }),
  });
  await ok('LATTICE_KEM_PASSPHRASE=test lk convert key --passphrase -o backup');
  expect(hex((await decryptSecretKey(nist.kem, read('backup'), 'test')).export())).toBe(
    hex(nist.seed),
  );
  const publicJwk = JSON.parse((await ok('lk pubkey key')).stdout);
  expect(publicJwk).toEqual({ ...nist.public.write('jwk'), alg: 'HPKE-8' });
});

describe('a raw or hex key', () => {
  test('is the seed or the public key, and nothing else', async () => {
    const { secret, seed, publicKey } = await sample('ML-KEM-512');
    const { ok, read } = workspace({ key: secret.write('pem', 'both') });
    await ok(
      'lk convert key --format hex -o seed; lk pubkey seed --scheme ML-KEM-512 --format raw -o pub',
    );
    expect([`${read('seed')}`, hex(read('pub'))]).toEqual([`${hex(seed)}\n`, hex(publicKey)]);
  });

  test('is read as PowerShell saves it', async () => {
    const key = Buffer.from(`\ufeff0x${hex(keys.seed).toUpperCase()}\r\n`, 'utf16le');
    const { stdout } = await workspace({ key }).ok('lk pubkey key --scheme X-Wing --format pem');
    expect(stdout).toBe(publicPem);
  });

  test.each([
    ['lk pubkey hex', 'with --scheme NAME'],
    ['lk pubkey hex --scheme ML-KEM-768', 'got 32'],
    ['lk pubkey words --scheme X-Wing', 'Expected a key as'],
    ['lk pubkey pem --scheme ML-KEM-768', 'got one for X-Wing'],
    ['lk seal --to hex --scheme X-Wing', '1216 bytes as a public key'],
  ])('`%s` is refused', async (line, words) => {
    const files = {
      hex: hex(keys.seed),
      words: 'thirty-two letters are no seed.\n',
      pem: secretPem,
    };
    await workspace(files).fails(line, 1, words);
  });
});

test('inspect gives one fingerprint for every file of a key, and shows no secret', async () => {
  const { ok, sh, fails } = workspace({
    key: secretPem,
    locked: encrypted(keys.secret.write('der')),
    crt: certificate(keys.public.write('der')),
  });
  const print = await fingerprint(keys.publicKey);
  expect((await ok('lk inspect key')).stdout).toBe(
    `scheme       X-Wing\nstatus       standard\nkind         secret\nformat       pem\nencrypted    false\nfingerprint  ${print}\n`,
  );
  const locked = await ok(`LATTICE_KEM_PASSPHRASE='${PASSPHRASE}' lk inspect locked --json`);
  expect(JSON.parse(locked.stdout)).toMatchObject({
    format: 'der',
    encrypted: true,
    fingerprint: print,
  });
  await fails(
    'LATTICE_KEM_PASSPHRASE=wrong lk inspect locked',
    1,
    'locked: The passphrase is wrong',
  );
  const { stdout, stderr } = await sh('lk pubkey crt');
  expect([stdout, stderr]).toEqual([publicPem, expect.stringContaining('not verified')]);
});

test.each([
  ['lk inspect - < /dev/null', 'standard input: Expected a key as PEM, DER, JWK or age, got empty'],
  ['lk inspect /dev/zero', 'at most 1 MB'],
  ['lk inspect .', 'it is a directory'],
  [`lk inspect "$(printf 'a\\n\\033[2Jb')"`, 'Cannot read a [2Jb: no such file'],
])('`%s` fails in one line', async (line, words) => {
  await workspace().fails(line, 1, words);
});
