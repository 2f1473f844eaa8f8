import { build } from 'esbuild';
import { fromRoot } from '../../scripts/lib/paths.js';

/** Makes a script of bench/ plain JavaScript, so that no TypeScript loader is measured too. */
export async function compileScript(name: string): Promise<string> {
  const outfile = fromRoot('build/bench', `${name}.js`);
  await build({
    entryPoints: [fromRoot('bench', `${name}.ts`)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  });
  return outfile;
}
