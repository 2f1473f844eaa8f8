import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as npm from 'age-encryption';
import { decrypt, decryptStream, encrypt, encryptStream, openFile } from 'lattice-kem/age';
import { afterAll, describe, expect, test } from 'vitest';
import { CHUNK, EDGES, person, same, through } from '../age/support.js';
import { failure, text } from '../hpke/support.js';
import { seededBytes } from '../support/random.js';
import { have } from '../support/requirements.js';
import { goAge } from './go-age.js';
import { go } from './hpke-peers.js';

const [alice, bob] = ['alice', 'bob'].map(person);
const recipients = [bob.recipient.trim(), alice.recipient.trim()];
const contents = seededBytes('contents', 18 * CHUNK);

const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-age-'));
afterAll(() => rmSync(folder, { recursive: true }));

function goPeer() {
  const [program, identity] = [goAge(), join(folder, 'identity')];
  writeFileSync(identity, alice.identity);
  const run = (input, args) => execFileSync(program, args, { input, maxBuffer: 2 ** 24 });
  return {
    encrypt: (to, plaintext, armor) =>
      run(plaintext, [...to.flatMap((one) => ['-r', one]), ...(armor ? ['-a'] : [])]),
    decrypt: (file) => run(file, ['-d', '-i', identity]),
  };
}

const npmPeer = {
  async encrypt(to, plaintext, armor) {
    const encrypter = new npm.Encrypter();
    for (const one of to) encrypter.addRecipient(one);
    const file = await encrypter.encrypt(plaintext);
    return armor ? Buffer.from(npm.armor.encode(file)) : file;
  },
  decrypt(file, armor) {
    const decrypter = new npm.Decrypter();
    decrypter.addIdentity(/AGE-SECRET\S+/.exec(alice.identity)[0]);
    return decrypter.decrypt(armor ? npm.armor.decode(text(file)) : file);
  },
};

for (const [name, peer] of [
  ['age-encryption', npmPeer],
  ['Go’s age', have('Go', go) && goPeer()],
]) {
  describe.skipIf(!peer)(name, () => {
    const cases = [
      ...EDGES.map((length) => [length, false]),
      // With two recipients, 0 bytes fill the last line of the armor.
      ...[0, 1, 2, 47, CHUNK, 2 * CHUNK + 1].map((length) => [length, true]),
    ];

    test.each(cases)('decrypts our %i bytes, with armor: %s', async (length, armor) => {
      const plaintext = contents.subarray(0, length);
      for (const file of [
        await encrypt(recipients, plaintext, { armor }),
        await through(encryptStream(recipients, { armor }), plaintext, [50_021]),
      ]) {
        expect(same(await peer.decrypt(file, armor), plaintext)).toBe(true);
      }
    });

    test.each(cases)('encrypts %i bytes that we decrypt, with armor: %s', async (length, armor) => {
      const plaintext = contents.subarray(0, length);
      const file = await peer.encrypt(recipients, plaintext, armor);
      expect(same(await decrypt(alice.identity, file), plaintext)).toBe(true);
      const streamed = await through(decryptStream(bob.secretKey), file, [50_021]);
      expect(same(streamed, plaintext)).toBe(true);
      if (armor) return;
      const { read } = await openFile(alice.secretKey, new Blob([file]));
      expect(same(await read(length >> 1, length), plaintext.subarray(length >> 1))).toBe(true);
    });

    test('encrypts to a classical key, whose identity we decrypt with', async () => {
      const [other, identity] = [
        await npm.generateX25519Identity(),
        await npm.generateX25519Identity(),
      ];
      const to = await Promise.all([other, identity].map(npm.identityToRecipient));
      const file = await peer.encrypt(to, contents, false);
      expect(same(await decrypt(`${alice.identity}\n${identity}`, file), contents)).toBe(true);
      await expect(decrypt(alice.identity, file)).rejects.toMatchObject(
        failure('ERR_NO_MATCHING_KEY', /classical age keys/),
      );
    });
  });
}
