// encrypt and decrypt.
import { randomBytes } from 'node:crypto';
import { Encrypter } from 'age-encryption';
import { decrypt, encrypt } from 'lattice-kem/age';
import { expect, test } from 'vitest';
import {
  CLASSICAL_IDENTITY,
  CLASSICAL_RECIPIENT,
  encrypted,
  hex,
  PASSPHRASE,
  sample,
} from '../keys/samples.js';
import { workspace } from './support.js';

const team = await Promise.all([0, 1, 2, 3, 4].map((index) => sample('X-Wing', `${index}`)));
const [me, peer] = team;
/** Longer than one read, and no multiple of a chunk. */
const plain = randomBytes(2_200_000);
const file = await encrypt(me.publicKey, plain);
const files = { plain, file, key: me.secret.write('pem'), pub: me.public.write('pem') };
const NAMES = Object.keys(files).sort();
const withPassphrase = `export LATTICE_KEM_PASSPHRASE='${PASSPHRASE}';`;

test('encrypt reaches every recipient, in any format', async () => {
  const { ok, read } = workspace({
    plain,
    list: `# The team\n${team[1].public.write('age')}\n${JSON.stringify(team[2].public.write('jwk'))}`,
    locked: encrypted(team[3].secret.write('der')),
    hex: hex(team[4].publicKey),
  });
  const recipients = `-r ${me.public.write('age')} -R list -R locked -R hex --scheme X-Wing`;
  await ok(`${withPassphrase} lk encrypt ${recipients} -o out plain`);
  for (const { secretKey } of team)
    expect(plain.equals(await decrypt(secretKey, read('out')))).toBe(true);
});

test('decrypt tries every identity: locked, listed or classical', async () => {
  const old = new Encrypter();
  old.addRecipient(CLASSICAL_RECIPIENT);
  const { ok, read, mode } = workspace({
    file,
    old: await old.encrypt('from before'),
    list: `${peer.secret.write('age')}\n${CLASSICAL_IDENTITY}\n`,
    locked: encrypted(me.secret.write('der')),
  });
  await ok(`${withPassphrase} lk decrypt -i list -i locked -o out file`);
  expect([plain.equals(read('out')), mode('out')]).toEqual([true, 0o600]);
  expect((await ok('lk decrypt -i list < old')).stdout).toBe('from before');
});

test('armor, empty input and a slow reader pass through pipes', async () => {
  const { ok, read } = workspace(files);
  const line = 'lk encrypt -a -R pub | tee text | lk decrypt -i key | (sleep 0.3; cat)';
  expect(plain.equals((await ok(line, plain)).bytes)).toBe(true);
  expect(`${read('text')}`).toMatch(/^-----BEGIN AGE ENCRYPTED FILE-----\n/);
  expect((await ok('lk encrypt -R pub | lk decrypt -i key', '')).stdout).toBe('');
});

test.each([
  ['head -c 2000000 file | lk decrypt -i key -o out', /standard input: .*(cut|altered)/],
  ['ulimit -f 1000; lk decrypt -i key -o out file', 'create out: file too large'],
  ['lk encrypt -R pub -o plain plain', 'already exists'],
  ['lk encrypt -R pub -o out /proc/self/mem', 'Cannot read /proc/self/mem'],
  ['lk decrypt -i pub -o out file', 'pub: Expected a secret key'],
  ['lk decrypt -i file -o out file', 'file: Expected a key, got an age file'],
  ['lk open --key key -o out file', 'got an age file; use decrypt'],
  ['lk encrypt -r public.pem -o out plain', '-R takes a file'],
  [`(cat pub; echo ${CLASSICAL_RECIPIENT}) | lk encrypt -R - -o out plain`, 'not post-quantum'],
])('`%s` fails and leaves no file', async (line, words) => {
  const { fails, list, read } = workspace(files);
  await fails(line, 1, words);
  expect([list(), plain.equals(read('plain'))]).toEqual([NAMES, true]);
});

test('a failure does not wait for the rest of the input', async () => {
  const { fails } = workspace({ key: peer.secret.write('der'), file });
  await fails(
    'mkfifo open; exec 3<>open; head -c 9000 file >&3; lk decrypt -i key <&3',
    1,
    'standard input',
  );
});

test('a command that is stopped leaves no part of its output', async () => {
  const { sh, list } = workspace(files);
  const started = 'until [ -s .lattice-kem-* ]; do sleep 0.02; done';
  const line = `mkfifo open; exec 3<>open; "$NODE" "$CLI" encrypt -R pub -o out <&3 & ${started}`;
  expect((await sh(`${line}; kill $!; wait $!; echo $?; rm open`)).stdout).toBe('143\n');
  expect(list()).toEqual(NAMES);
});
