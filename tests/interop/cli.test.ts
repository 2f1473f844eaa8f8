// The command as a user gets it: from the tarball, in an empty project, through npx.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findOnPath, run } from '../../scripts/lib/process.js';
import { inToolCache } from '../../scripts/lib/toolchain.js';
import { Project } from '../package/project.js';
import { blocksIn } from '../support/examples.js';
import { have } from '../support/requirements.js';
import { callGo, go } from './hpke-peers.js';

const project = new Project();
const message = Buffer.from(randomBytes(50_000).toString('hex'));
const read = (name) => readFileSync(project.path(name));
const shell = (lines) => project.run('sh', ['-ec', lines]);
const npx = (line) => shell(`npx --offline --no -- lattice-kem ${line}`);
const guide = readFileSync(fromRoot('docs/guides/interop.md'), 'utf8');
const example = (language) => blocksIn(guide, language)[0].code;

beforeAll(async () => {
  await project.installCheckout();
  project.write('message.txt', message);
  await npx('keygen -o secret.pem > public.pem');
  await shell(example('sh').replaceAll('npx', 'npx --offline --no --'));
  await npx('pubkey public.pem --format raw -o public.raw');
});
afterAll(() => project.remove());

async function expectOpens(sealed: string) {
  await npx(`open --key secret.pem -o ${sealed}.opened ${sealed}`);
  expect(read(`${sealed}.opened`).equals(message)).toBe(true);
}

test('keygen, seal and open round-trip', () => expectOpens('message.sealed'));

test.skipIf(!have('Go', go))("the guide's Go opens our message, and we open Go's", async () => {
  project.write('main.go', example('go'));
  await shell('go run main.go > by-go');
  expect(read('by-go').equals(message)).toBe(true);
  const suite = { kem: 0x647a, kdf: 1, aead: 2 };
  const [sealed] = callGo([
    { ...suite, op: 'seal', publicKey: read('public.raw'), input: message },
  ]);
  project.write('from-go', sealed.output);
  await expectOpens('from-go');
});

describe.skipIf(!have('Python', findOnPath('python3')))('Python', () => {
  const PACKAGES = ['cryptography==51.0.1', 'jwcrypto==1.6.4'];
  const home = inToolCache(`python-${PACKAGES.join('-')}`);
  async function python(program: string) {
    project.write('main.py', program);
    await shell(`PYTHONPATH='${home}' python3 main.py > by-python`);
    return read('by-python');
  }
  beforeAll(async () => {
    if (existsSync(home)) return;
    await run('python3', ['-m', 'pip', 'install', '-q', '--target', home, ...PACKAGES]);
  });

  test("opens our message with the guide's lines, and seals one that we open", async () => {
    const reply = `sealed = suite.encrypt(open("message.txt", "rb").read(), key.public_key())
pathlib.Path("from-python").write_bytes(sealed)`;
    expect((await python(example('python') + reply)).equals(message)).toBe(true);
    await expectOpens('from-python');
  });

  test('jwcrypto opens our encrypted JWK, and writes one that we open', async () => {
    const withPassphrase = (line) =>
      shell(`LATTICE_KEM_PASSPHRASE=pässword npx --offline --no -- lattice-kem ${line}`);
    await withPassphrase('keygen --scheme MLKEM768-P256 --passphrase -o ours.jwe > ours.pub');
    await python(`from jwcrypto import jwa, jwe, jwk
jwa.default_max_pbkdf2_iterations = 210000
key = jwk.JWK.from_password("pässword")
ours = jwe.JWE()
ours.deserialize(open("ours.jwe").read().strip(), key)
theirs = jwe.JWE(ours.payload, {"alg": "PBES2-HS256+A128KW", "enc": "A128GCM"})
theirs.add_recipient(key)
print(theirs.serialize(compact=True))`);
    await withPassphrase('pubkey by-python -o theirs.pub');
    expect(project.read('theirs.pub')).toBe(project.read('ours.pub'));
  });
});
