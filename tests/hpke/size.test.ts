import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';

/** The gzipped bytes that a browser with SIMD fetches for all that some entry points export. */
async function download(...entries) {
  const contents = entries.map((entry) => `export * from 'lattice-kem/${entry}';`).join('\n');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fromRoot() },
    outdir: 'out',
    format: 'esm',
    bundle: true,
    splitting: true,
    minify: true,
    write: false,
  });
  return outputFiles
    .filter(({ path }) => !path.includes('.scalar-'))
    .reduce((sum, { contents }) => sum + gzipSync(contents, { level: 9 }).length, 0);
}

test.each(['ml-kem', 'hybrid', 'nist-hybrid'])(
  'HPKE adds at most 14 kB to lattice-kem/%s',
  async (family) => {
    const added = (await download(family, 'hpke')) - (await download(family));
    if (process.env.SHOW_SIZES) console.log(`lattice-kem/hpke adds ${added} bytes to ${family}`);
    expect(added).toBeGreaterThan(4000);
    expect(added).toBeLessThanOrEqual(14_000);
  },
);
