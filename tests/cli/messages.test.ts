import { randomBytes } from 'node:crypto';
import { open, seal } from 'lattice-kem/hpke';
import { expect, test } from 'vitest';
import { CLASSICAL_RECIPIENT, sample } from '../keys/samples.js';
import { workspace } from './support.js';

const keys = await sample('X-Wing');
const message = randomBytes(300_000);
const sealed = await seal(keys.kem, keys.publicKey, message);
const files = { key: keys.secret.write('pem'), pub: keys.public.write('age'), message, sealed };

test.each([
  ['X-Wing', '', {}],
  [
    'FrodoKEM-640-AES',
    '--kem-id 0xff00 --kdf SHAKE256 --aead ChaCha20-Poly1305 --info é --aad b',
    { kemId: 0xff00, kdf: 'SHAKE256', aead: 'ChaCha20-Poly1305', info: 'é', aad: 'b' },
  ],
])('%s messages pass both ways with the library, given `%s`', async (name, args, options) => {
  const { kem, publicKey, secretKey, secret } = await sample(name);
  const { ok } = workspace({ key: JSON.stringify(secret.write('jwk')) });
  const { bytes } = await ok(`lk seal --to key ${args}`, message);
  expect(message.equals(await open(kem, secretKey, bytes, options))).toBe(true);
  const theirs = await seal(kem, publicKey, message, options);
  expect(message.equals((await ok(`lk open --key key ${args}`, theirs)).bytes)).toBe(true);
});

test('empty input, a key on standard input and a slow reader all work', async () => {
  const { ok } = workspace(files);
  expect((await ok('lk seal --to pub | lk open --key key', '')).stdout).toBe('');
  const { bytes } = await ok('lk open --key - sealed < key | (sleep 0.5; cat)');
  expect(message.equals(bytes)).toBe(true);
});

test('open writes nothing of a message that is altered, cut short or empty', async () => {
  const { fails } = workspace(files);
  const altered = sealed.with(-1, sealed.at(-1) ^ 1);
  for (const input of [altered, sealed.subarray(0, -1), '']) {
    await fails('lk open --key key', 1, 'cannot be opened', input);
  }
});

test.each([
  ['lk open --key pub', 1, 'Expected a secret key'],
  ['lk seal --to pub --aead ROT13', 2, 'AES-256-GCM'],
  ['lk open --key key --kem-id ""', 2, 'must be a number'],
  ['lk seal --to pub --kem-id 7', 2, 'give no --kem-id'],
  [`lk seal --to pub --info "$(printf '\\313')"`, 2, '--info has bytes that are not UTF-8'],
  [`lk seal --to pub --aad "$(printf '\\313')"`, 2, '--aad has bytes that are not UTF-8'],
  ['lk seal --to pub message > message', 1, 'the shell has already emptied it'],
  ['lk seal --to pub < message >> message', 1, 'redirected to the same file'],
  ['lk seal --to pub -o message message', 1, 'already exists'],
  ['lk seal --to pub < .', 1, 'it is a directory'],
  [
    'dd of=big bs=1 seek=268435457 count=0 2>/dev/null; lk seal --to pub < big',
    1,
    /256 MiB.*encrypt/,
  ],
  ['cat /dev/zero | lk open --key key', 1, /256 MiB.*encrypt/],
  ['lk open --key key sealed > /dev/full', 1, 'no space left'],
  ['ulimit -f 8; lk open --key key sealed > out', 1, 'file too large'],
])('`%s` fails', async (line, code, words) => {
  await workspace(files).fails(line, code, words);
});

test('a closed pipe is a quiet failure, and a broken standard error changes nothing', async () => {
  const { sh } = workspace(files);
  expect((await sh('(lk open --key key sealed; echo $? >&2) | true')).stderr).toBe('1\n');
  expect((await sh('lk keygen -o new --scheme NewHope-512-CCA 2> /dev/full')).code).toBe(0);
});

test('-o gives a private file, and none if the message does not open', async () => {
  const { ok, fails, read, mode, list } = workspace(files);
  await ok('lk seal --to pub -o again message && lk open --key key -o copy again');
  expect([message.equals(read('copy')), mode('copy')]).toEqual([true, 0o600]);
  await fails('lk open --key key --info other -o nothing again', 1, 'cannot be opened');
  expect(list()).toEqual(['again', 'copy', 'key', 'message', 'pub', 'sealed']);
});

test('a message that was sealed with an --info that is not UTF-8 opens, with a warning', async () => {
  const old = await seal(keys.kem, keys.publicKey, 'hello', { info: '\ufffd' });
  const line = `lk open --key key --info "$(printf '\\313')"`;
  const { stdout, stderr } = await workspace(files).sh(line, old);
  expect([stdout, stderr]).toEqual(['hello', expect.stringContaining('seal the message again')]);
});

test('seal leaves no recipient out and picks none, and open takes the secret key', async () => {
  const peer = (await sample('X-Wing', 'peer')).public.write('pem');
  const { ok, fails } = workspace({
    classical: `${files.pub}\n${CLASSICAL_RECIPIENT}\n`,
    mixed: files.key + peer,
    pair: files.key + files.pub,
  });
  await fails('lk seal --to classical', 1, 'also a public key for age that is not post-quantum');
  await fails('lk seal --to mixed', 1, 'also a public key for X-Wing');
  await fails('lk pubkey mixed', 1, 'also a public key for X-Wing');
  expect((await ok('lk seal --to pair | lk open --key mixed', 'hello')).stdout).toBe('hello');
});
