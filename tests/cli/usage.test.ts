import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { hex, sample } from '../keys/samples.js';
import { workspace } from './support.js';

test('the examples in --help run, in order', async () => {
  const { ok } = workspace({ 'notes.txt': 'the notes\n' });
  const help = (await ok('lk --help')).stdout;
  expect((await ok('lk seal -h')).stdout).toBe(help);
  const examples = help.split('Examples\n')[1].replaceAll('lattice-kem', 'lk');
  const { stdout } = await ok(`set -e; export LATTICE_KEM_PASSPHRASE=test\n${examples}`);
  expect(stdout).toMatch(/^the notes\nage1pq1\w+\n$/);
});

test('the built file is a program, and knows its version', async () => {
  expect((await workspace().ok('"$CLI" --version')).stdout).toBe(`${version}\n`);
});

test.each([
  ['', 'Expected a command'],
  ['constructor', 'got "constructor"'],
  ['keygen', 'needs -o FILE'],
  ['keygen -o --scheme', 'ambiguous'],
  ['keygen -o k --json', "Unknown option '--json'"],
  ['keygen -o k --scheme Kyber768', 'ML-KEM'],
  ['keygen -o k --scheme NewHope-512-CPA', 'single-use'],
  ['keygen -o k --scheme Frodo-Challenge', 'meant to be broken'],
  ['keygen -o k --format ssh', 'pem, der, jwk, age, raw, hex'],
  ['keygen -o k --format age --scheme ML-KEM-768', 'not as age'],
  ['keygen -o k --format jwk --passphrase', 'needs the format pem'],
  ['keygen -o k --scheme MLKEM768-P256 --format hex --passphrase', 'needs the format jwk'],
  ['keygen -o k --passphrase hunter2', 'takes no value'],
  ['keygen -o k --passphrase=hunter2', 'does not take an argument'],
  ['inspect', 'needs a FILE'],
  ['convert k', 'needs --format'],
  ['seal --to a --to b', 'only once'],
  ['seal --to -', 'cannot both'],
  ['encrypt', 'needs -r KEY or -R FILE'],
  ['decrypt', 'needs -i FILE'],
  ['decrypt -i a -i -', 'cannot both'],
  ['analyze X-Wong', 'nearest are X-Wing'],
])('`%s` is wrong usage', async (args, words) => {
  const { fails, list } = workspace();
  expect((await fails(`lk ${args}`, 2, words)).stderr).not.toContain('hunter2');
  expect(list()).toEqual([]);
});

test('no message repeats an argument that could be a key', async () => {
  const { secret, seed } = await sample('X-Wing');
  const forms = {
    age: secret.write('age'),
    pem: secret.write('pem'),
    hex: hex(seed),
    base64: `ab/${seed.toString('base64')}`,
    jwk: JSON.stringify({ priv: secret.write('jwk').priv }),
  };
  const { sh } = workspace({ ...forms, key: forms.pem });
  for (const [form, line] of [
    ['age', 'open --key "$K"'],
    ['pem', 'decrypt "--identity=$K"'],
    ['base64', 'inspect "$K"'],
    ['hex', 'keygen -o "absent/$K"'],
    ['pem', 'inspect "$K"'],
    ['age', '"$K"'],
    ['jwk', 'keygen -o new --scheme "$K"'],
    ['hex', 'seal --to key --kdf "$K"'],
    ['age', 'encrypt -r "$K"'],
  ]) {
    const { code, stderr } = await sh(`K=$(cat ${form}); lk ${line}`);
    expect([code > 0, stderr], line).toEqual([
      true,
      expect.stringMatching(/like a key|a secret key/),
    ]);
    const parts = forms[form].match(/[\w+/]{12}/g);
    expect(
      parts.filter((part) => stderr.includes(part)),
      line,
    ).toEqual([]);
  }
  const name = 'minutes-of-the-board-meeting-2031-final-version.pem';
  expect((await sh(`lk inspect "$PWD/${name}"`)).stderr).toContain(name);
});
