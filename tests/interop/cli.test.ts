// The command as a user gets it: from the tarball, in an empty project, through npx.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Project } from '../package/project.js';
import { have } from '../support/requirements.js';
import { callGo, go } from './hpke-peers.js';

const project = new Project();
const message = randomBytes(100_000);
const read = (name) => readFileSync(project.path(name));
const npx = (line) => project.run('sh', ['-c', `npx --offline --no -- lattice-kem ${line}`]);
/** The raw key ends the DER. */
const rawKey = (name, length) =>
  Buffer.from(project.read(name).split('-----')[2], 'base64').subarray(-length);

beforeAll(async () => {
  await project.installCheckout();
  project.write('message', message);
  await npx('keygen -o secret.pem > public.pem');
  await npx('seal --to public.pem < message > sealed');
});
afterAll(() => project.remove());

test('keygen, seal and open round-trip binary data', async () => {
  await npx('open --key secret.pem < sealed > opened');
  expect(read('opened').equals(message)).toBe(true);
});

test.skipIf(!have('Go', go))("Go's crypto/hpke opens the same message, and seals one", async () => {
  const suite = { kem: 0x647a, kdf: 1, aead: 2 };
  const [opened, sealed] = callGo([
    { ...suite, op: 'open', secretKey: rawKey('secret.pem', 32), input: read('sealed') },
    { ...suite, op: 'seal', publicKey: rawKey('public.pem', 1216), input: message },
  ]);
  expect(message.equals(opened.output)).toBe(true);
  project.write('from-go', sealed.output);
  await npx('open --key secret.pem < from-go > reply');
  expect(read('reply').equals(message)).toBe(true);
});
