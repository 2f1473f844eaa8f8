// age.json was written by version 0.2.0, and is never made again. Its binary file is in base64.
import { decrypt, openFile } from 'lattice-kem/age';
import { expect, test } from 'vitest';
import { text } from '../hpke/support.js';
import { testedBackends } from '../support/requirements.js';
import stored from './age.json';

test.each(testedBackends())('stored age files open on %s, for each recipient', async (backend) => {
  const binary = Buffer.from(stored.binary, 'base64');
  for (const identity of stored.identities) {
    const { size, read } = await openFile(identity, new Blob([binary]), { backend });
    expect(text(await read(0, size))).toBe(stored.plaintext);
    expect(text(await decrypt(identity, binary, { backend }))).toBe(stored.plaintext);
  }
  expect(text(await decrypt(stored.identities, stored.armored, { backend }))).toBe(
    stored.plaintext,
  );
});
