import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';

/** Text that only each part's code, or its file's name, holds. */
const MARKS = {
  pem: 'Proc-Type',
  age: 'qpzry9x8',
  certificate: 'a certificate with',
  passphrase: '1.2.840.113549.1.5.13',
  schemeList: 'AKCN-E8',
  webAssembly: '.simd.js',
};

test.each([
  ["export * from 'lattice-kem/hybrid'", ['webAssembly']],
  ["export { fingerprint } from 'lattice-kem/keys'", []],
  ["export { readPublicKey, writeSecretKey } from 'lattice-kem/keys'", ['pem', 'age']],
  ["export { readCertificateKey } from 'lattice-kem/keys'", ['pem', 'age', 'certificate']],
  ["export * from 'lattice-kem/keys'", ['pem', 'age', 'certificate', 'passphrase', 'schemeList']],
])('a bundle of `%s` holds %j', async (contents, expected) => {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: fromRoot() },
    bundle: true,
    format: 'esm',
    minify: true,
    metafile: true,
    write: false,
  });
  const code = outputFiles[0].text + Object.keys(metafile.inputs);
  expect(Object.keys(MARKS).filter((name) => code.includes(MARKS[name]))).toEqual(expected);
});
