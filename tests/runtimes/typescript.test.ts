import { describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { compileConsumer } from '../package/project.js';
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
      await connect(new WebSocket('ws://127.0.0.1'), { pattern: 'pqNN', kem, signal });
    }`,
  );
  const node = { types: ['node'], typeRoots: [fromRoot('node_modules/@types')] };
  const options = { module: 'node16', lib: ['esnext', 'dom'], ...node };
  expect(await compileConsumer(project, CURRENT, options)).toBe('');
});
