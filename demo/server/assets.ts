// Bundles the page in memory.
import { readFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { toHex } from '../common/format.js';

export interface Asset {
  type: string;
  body: string;
}

const PAGE = new URL('../page/', import.meta.url);
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

function asset(name: string, body: string): Asset {
  return { type: `${TYPES[extname(name)]}; charset=utf-8`, body };
}

/** Every file that the server offers, by path. The page carries the server's public key. */
export async function buildAssets(pinnedKey: Uint8Array): Promise<Map<string, Asset>> {
  // No code splitting: a browser remembers a failed import, so a chunk that was asked for while
  // the server was down could not be had on a retry.
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(PAGE),
    entryPoints: ['main.ts', 'worker.ts', 'styles/main.css', 'icon.svg'],
    entryNames: '[name]',
    loader: { '.svg': 'copy' },
    // Only the rows of src/families/ are used, and not the loaders beside them.
    external: ['*.wasm'],
    outdir: 'out',
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    logLevel: 'silent',
  });
  const template = await readFile(new URL('index.html', PAGE), 'utf8');
  const html = template.replace('PINNED_KEY', toHex(pinnedKey));
  const assets = new Map([['/', asset('index.html', html)]]);
  for (const { path, text } of outputFiles) assets.set(`/${basename(path)}`, asset(path, text));
  return assets;
}
