import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';

/** Text that only the code for each format holds. */
const MARKS = {
  pem: 'Proc-Type',
  age: 'qpzry9x8',
  certificate: 'a certificate with',
  passphrase: '1.2.840.113549.1.5.13',
  schemeList: 'AKCN-E8',
  webAssembly: '0061736d',
};

test.each([
  ["export * from 'lattice-kem/hybrid'", ['webAssembly']],
  ["export { fingerprint } from 'lattice-kem/keys'", []],
  ["export { readPublicKey, writeSecretKey } from 'lattice-kem/keys'", ['pem', 'age']],
  ["export { readCertificateKey } from 'lattice-kem/keys'", ['pem', 'age', 'certificate']],
  ["export * from 'lattice-kem/keys'", ['pem', 'age', 'certificate', 'passphrase', 'schemeList']],
])('a bundle of `%s` holds %j', async (contents, expected) => {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fromRoot() },
    bundle: true,
    format: 'esm',
    minify: true,
    write: false,
  });
  const code = outputFiles[0].text;
  expect(Object.keys(MARKS).filter((name) => code.includes(MARKS[name]))).toEqual(expected);
});
