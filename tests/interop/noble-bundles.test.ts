import { symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as noble from '@panva/hpke-noble';
import * as age from 'age-encryption';
import * as esbuild from 'esbuild';
import * as hpke from 'hpke';
import * as vite from 'vite';
import { afterAll, describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { Project } from '../package/project.js';
import { exportedBy } from '../support/examples.js';
import { seededBytes } from '../support/random.js';

const alias = await exportedBy('docs/guides/other-libraries.md', 'alias');
const MESSAGE = seededBytes('message', 40);

// The peers are linked into the project, and this package one folder further up, where they find it.
const outer = new Project();
const project = new Project(outer.folder);
outer.write('node_modules/.keep', '');
symlinkSync(fromRoot('node_modules'), project.path('node_modules'), 'junction');
symlinkSync(fromRoot(), outer.path('node_modules/lattice-kem'), 'junction');
afterAll(() => outer.remove());

const BUNDLERS = {
  async esbuild(entry) {
    const options = { bundle: true, format: 'esm', write: false, absWorkingDir: project.folder };
    const { outputFiles } = await esbuild.build({ ...options, entryPoints: [entry], alias });
    return outputFiles.map(({ text }) => text);
  },
  async Vite(entry) {
    const [{ output }] = await vite.build({
      root: project.folder,
      configFile: false,
      logLevel: 'error',
      resolve: { alias, preserveSymlinks: true },
      build: { write: false, minify: false, lib: { entry, formats: ['es'], fileName: 'out' } },
    });
    return output.map(({ code }) => code);
  },
};

describe.each(Object.entries(BUNDLERS))('%s', (bundler, bundle) => {
  async function bundled(source) {
    project.write('entry.mjs', source);
    const files = await bundle(project.path('entry.mjs'));
    expect(files).toHaveLength(1);
    return files[0];
  }

  test('by the alias alone, age-encryption and hpke-noble talk to unaliased copies', async () => {
    const code = await bundled(`export * as age from 'age-encryption';
      export * as noble from '@panva/hpke-noble';`);
    expect(code).toContain('WebAssembly.Module');
    expect(code).not.toContain('hash check failed'); // a message in noble's own ML-KEM
    // In a folder named dist, which Vitest leaves to Node.
    project.write(`dist/${bundler}.mjs`, code);
    const aliased = await import(pathToFileURL(project.path(`dist/${bundler}.mjs`)).href);

    for (const [sender, recipient] of [
      [aliased, { age, noble }],
      [{ age, noble }, aliased],
    ]) {
      const identity = await recipient.age.generateHybridIdentity();
      const [encrypter, decrypter] = [new sender.age.Encrypter(), new recipient.age.Decrypter()];
      encrypter.addRecipient(await recipient.age.identityToRecipient(identity));
      decrypter.addIdentity(identity);
      expect(await decrypter.decrypt(await encrypter.encrypt(MESSAGE))).toEqual(MESSAGE);

      const kems = Object.keys(noble).filter((name) => name.startsWith('KEM_ML'));
      expect(kems).toHaveLength(6);
      for (const name of kems) {
        const [from, to] = [sender, recipient].map(
          ({ noble }) =>
            new hpke.CipherSuite(noble[name], hpke.KDF_HKDF_SHA256, hpke.AEAD_AES_128_GCM),
        );
        const pair = await to.GenerateKeyPair();
        const key = await from.DeserializePublicKey(await to.SerializePublicKey(pair.publicKey));
        const { encapsulatedSecret, ciphertext } = await from.Seal(key, MESSAGE);
        expect(await to.Open(pair, encapsulatedSecret, ciphertext)).toEqual(MESSAGE);
      }
    }
  });

  test.each(['ml_kem768', 'XWing', 'ml_kem768_p256'])(
    'a bundle of %s holds the two modules of its family and no others',
    async (name) => {
      const code = await bundled(`export { ${name} } from 'lattice-kem/noble';`);
      expect(code.split('\n').filter((line) => line.length > 10_000)).toHaveLength(2);
    },
  );
});

// Without SSE4.1, V8 really has no SIMD.
test.runIf(process.arch === 'x64').each([['--no-addons'], ['--no-addons --no-enable-sse4-1']])(
  'every object works at its first call, and gives the same bytes, under node %s',
  async (flags) => {
    project.write(
      'first-call.cjs',
      `const kems = Object.values(require('lattice-kem/noble'));
      console.log(JSON.stringify(kems.map(({ lengths, keygen, encapsulate, decapsulate }) => {
        const { publicKey, secretKey } = keygen(new Uint8Array(lengths.seed).fill(1));
        const { cipherText } = encapsulate(publicKey, new Uint8Array(lengths.msgRand).fill(2));
        return decapsulate(cipherText, secretKey).join();
      })));`,
    );
    const secrets = await project.node(...flags.split(' '), 'first-call.cjs');
    expect(new Set(secrets).size).toBe(6);
    expect(secrets).toEqual(await project.node('first-call.cjs'));
  },
);
