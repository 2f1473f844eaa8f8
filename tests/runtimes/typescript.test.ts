import { describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { compileConsumer, SPECIFIERS } from '../package/project.js';
import { projectWithTarball, toolFile } from './support.js';

const project = projectWithTarball();
const BUNDLER = { module: 'esnext', moduleResolution: 'bundler' };
const CURRENT = fromRoot('node_modules/typescript/bin/tsc');

describe.each([
  ['5.0', toolFile('typescript-5.0/bin/tsc')],
  ['5.9', toolFile('typescript-5.9/bin/tsc')],
  ['as the build has it', CURRENT],
])('TypeScript %s accepts the declarations', (_, compiler) => {
  test.each([
    { module: 'node16', lib: ['es2020'] },
    { ...BUNDLER, exactOptionalPropertyTypes: true },
    ...(compiler === CURRENT ? [] : [{ module: 'commonjs', lib: ['es2020'] }]),
  ])('with %j', async (options) => {
    expect(await compileConsumer(project, compiler, options)).toBe('');
  });
});

test("the declarations merge with the DOM's, Node's and esnext's", async () => {
  project.write(
    'consumer.ts',
    `${project.read('consumer.ts')}
    export async function withPlatformTypes(kem: Kem, signal: AbortSignal) {
      using key = kem.generateKeyPair().secretKey;
      await crypto.subtle.digest('SHA-256', key.export());
      await new Response(new Blob([]).stream().pipeThrough(encryptStream('age1pq1'))).blob();
      await connect(new WebSocket('ws://127.0.0.1'), { pattern: 'pqNN', kem, signal });
    }`,
  );
  const node = { types: ['node'], typeRoots: [fromRoot('node_modules/@types')] };
  const options = { module: 'node16', lib: ['esnext', 'dom'], ...node };
  expect(await compileConsumer(project, CURRENT, options)).toBe('');
});

// With the DOM's types in a Node project, `Readable.fromWeb(response.body)` does not compile.
const WITHOUT_DOM = `import { Readable } from 'node:stream';
  export const read = ({ body }: Response) => body && Readable.fromWeb(body);
  // @ts-expect-error: only the DOM has it
  document;`;
const WITH_NODE_KEY = `import type { webcrypto } from 'node:crypto';
  export const pass = async (key: webcrypto.CryptoKey): Promise<webcrypto.CryptoKey> => {
    await subtle.encrypt('RSA-OAEP', key, await subtle.exportKey('raw-public', key));
    return subtle.getPublicKey(key, key.usages);
  };`;
const typesIn = (folder) => ({ types: ['node'], typeRoots: [folder] });
const [NODE_20, NODE_26] = [fromRoot('node_modules/@types'), toolFile('@types')].map(typesIn);

test.each([
  ["Node 20's", { lib: ['esnext'], ...NODE_20 }, WITHOUT_DOM + WITH_NODE_KEY],
  ["Node 26's", { lib: ['esnext'], ...NODE_26 }, WITHOUT_DOM + WITH_NODE_KEY],
  ["the DOM's", { lib: ['esnext', 'dom'] }, ''],
  ["the DOM's and Node 26's", { lib: ['esnext', 'dom'], ...NODE_26 }, WITH_NODE_KEY],
])('every entry, and the keys of lattice-kem/webcrypto, fit %s types', async (_, options, more) => {
  const entries = SPECIFIERS.map((specifier) => `import '${specifier}';`).join('');
  project.write('consumer.ts', `${project.read('webcrypto-consumer.ts')}${entries}${more}`);
  expect(await compileConsumer(project, CURRENT, { module: 'node16', ...options })).toBe('');
});
