import * as age from 'age-encryption';
import { loadKem } from 'lattice-kem';
import { readPublicKey, readSecretKey, writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { expectRefusal, hex, sample } from './samples.js';

const keys = await sample('X-Wing');
const other = await sample('X-Wing', 'another');

describe('age-encryption', () => {
  test('encrypts to our recipient, and decrypts with our identity', async () => {
    const encrypter = new age.Encrypter();
    encrypter.addRecipient(keys.public.write('age'));
    const decrypter = new age.Decrypter();
    decrypter.addIdentity(keys.secret.write('age'));
    expect(await decrypter.decrypt(await encrypter.encrypt('hello'), 'text')).toBe('hello');
  });

  test('makes keys that we read, and write back the same', async () => {
    const kem = await loadKem('X-Wing');
    const identity = await age.generateHybridIdentity();
    const recipient = await age.identityToRecipient(identity);
    const secretKey = readSecretKey(kem, identity);
    expect(writeSecretKey(kem, secretKey, 'age')).toBe(identity);
    expect(writePublicKey(kem, kem.getPublicKey(secretKey), 'age')).toBe(recipient);
    expect(readPublicKey(kem, recipient).export()).toEqual(kem.getPublicKey(secretKey));
  });

  test('makes X25519 keys, which are named', async () => {
    const identity = await age.generateX25519Identity();
    const recipient = await age.identityToRecipient(identity);
    expectRefusal(() => keys.secret.read(identity), 'ERR_INVALID_KEY', 'not post-quantum');
    expectRefusal(() => keys.public.read(recipient), 'ERR_INVALID_KEY', 'not post-quantum');
  });
});

describe.each(['public', 'secret'])('a %s key', (role) => {
  const { read, write, bytes } = keys[role];
  const [own, retired] = [write('age'), other[role].write('age')];
  const malformed = (input, words) =>
    expectRefusal(() => read(input), 'ERR_INVALID_ENCODING', words);

  test('in a comment is passed over', () => {
    for (const text of [
      `# ${retired}\n\n${own}\n`,
      `${own} # was ${retired}\r\n`,
      `#${retired}\r${own}`,
      JSON.stringify({ keys: `# old: ${retired}\n${own}` }),
      `# public key: ${other.public.write('age')}\n# ${retired}\n${own}`,
    ]) {
      expect(hex(read(text).export())).toBe(hex(bytes));
    }
    malformed(`# ${own}\n`, 'in a comment');
  });

  test('is not picked from two', () => {
    expectRefusal(() => read(`${own}\n${retired}\n`), 'ERR_INVALID_KEY', 'not all the same');
  });

  test('is refused in the wrong case, cut short or mistyped', () => {
    const swapCase = (text) => (role === 'public' ? text.toUpperCase() : text.toLowerCase());
    malformed(swapCase(own), 'wrong case');
    malformed(own.slice(0, 30) + swapCase(own.slice(30)), 'changed');
    malformed(own.slice(0, -1), 'cut short');
    malformed(own.slice(0, 30) + retired.slice(30), 'changed');
  });
});

test('the public key is not taken from the comment of a secret file', () => {
  const file = `# public key: ${keys.public.write('age')}\n${keys.secret.write('age')}\n`;
  expectRefusal(() => keys.public.read(file), 'ERR_INVALID_KEY', 'keep that one private');
});

// Their checksums are right, by the Bech32 of @scure/base.
test.each([
  ['filler that is not zero', 'RRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRPXVY0YA'],
  ['a digit too few', 'QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ0Z5UJ7'],
  ['a digit too many', 'QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQX58P8'],
])('an identity with %s is refused', (_what, digits) => {
  const read = () => keys.secret.read(`AGE-SECRET-KEY-PQ-1${digits}`);
  expectRefusal(read, 'ERR_INVALID_ENCODING', '77 characters');
});
