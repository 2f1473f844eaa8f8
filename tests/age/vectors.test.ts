// The age testkit: C2SP/CCTV.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { decrypt, decryptStream, openFile } from 'lattice-kem/age';
import { describe, expect, test } from 'vitest';
import { outsideVectors, testedBackends } from '../support/requirements.js';
import { feed, person, piecesOf } from './support.js';

const CODES = {
  'header failure': 'ERR_INVALID_ENCODING',
  'armor failure': 'ERR_INVALID_ENCODING',
  'no match': 'ERR_NO_MATCHING_KEY',
  'HMAC failure': 'ERR_AUTHENTICATION_FAILED',
  'payload failure': 'ERR_AUTHENTICATION_FAILED',
};

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

function readVector(path) {
  const bytes = readFileSync(path);
  const end = bytes.indexOf('\n\n');
  const fields = (name) =>
    Array.from(
      `${bytes.subarray(0, end)}`.matchAll(RegExp(`^${name}: (.*)`, 'gm')),
      ([, value]) => value,
    );
  const body = bytes.subarray(end + 2);
  const identities = fields('identity');
  return {
    file: fields('compressed').length ? inflateSync(body) : body,
    identities: identities.length ? identities : person('stranger').identity,
    code: fields('passphrase').length ? CODES['no match'] : CODES[fields('expect')[0]],
    payload: fields('payload')[0],
    passphrase: fields('passphrase').length > 0,
    armored: fields('armored').length > 0,
  };
}

const folder = outsideVectors('age');
const names = folder ? readdirSync(folder).filter((name) => name !== 'README.md') : [];

describe.skipIf(!folder)('the age testkit', () => {
  test('is all here', () => expect(names.length).toBeGreaterThanOrEqual(80));

  test.each(names)('%s', async (name) => {
    const { file, identities, code, payload, passphrase, armored } = readVector(join(folder, name));
    const outcome = (promise) => promise.then(sha256, (error) => error.code ?? error);
    const isSmall = file.length < 10_000;

    for (const backend of testedBackends().slice(0, file.length < 1e6 ? 3 : 1)) {
      expect(await outcome(decrypt(identities, file, { backend }))).toBe(code ?? payload);
    }
    for (const lengths of isSmall ? [[1], [3, 0, 67, 13]] : [[7, 65_553, 1, 30_011], [999_983]]) {
      const { bytes, error } = await feed(decryptStream(identities), piecesOf(file, lengths));
      expect(error?.code ?? error).toBe(code);
      if (passphrase) expect(error.message).toMatch(/a passphrase/);
      // After a failure, this is the digest of what Go's age has released.
      else if (code === CODES['payload failure'] || !code)
        expect(sha256(bytes)).toBe(payload ?? sha256(''));
      else if (!armored) expect(bytes.length).toBe(0);
    }
    const whole = openFile(identities, new Blob([file])).then(({ read, size }) => read(0, size));
    expect(await outcome(whole)).toBe(armored ? 'ERR_INVALID_ENCODING' : (code ?? payload));
  });
});
