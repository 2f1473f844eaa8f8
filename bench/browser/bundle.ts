import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { fromRoot } from '../../scripts/lib/paths.js';

/** The Rust peers are packaged for Node. These stand in for the little of Node that they use. */
function rustPeersInBrowser(): Plugin {
  const folder = fromRoot('bench/rust-peers/pkg');
  const built = existsSync(join(folder, 'rust_peers.js'));
  const crate = built ? "require('./rust_peers.js')" : 'undefined';
  const standIns: Record<string, string> = {
    'node:fs': `export const existsSync = () => ${built};`,
    'node:module': `export const createRequire = () => () => ${crate};`,
    '../../scripts/lib/paths.js': "export const fromRoot = () => '';",
    fs: "import bytes from './rust_peers_bg.wasm'; export const readFileSync = () => bytes;",
  };
  const namespace = 'stand-in';
  return {
    name: 'rust-peers',
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, ({ path, importer }) =>
        importer.includes('rust-peers') && path in standIns ? { path, namespace } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: standIns[path],
        resolveDir: folder,
      }));
    },
  };
}

/** Every script that the page may ask for, by its path on the server. */
export async function bundlePage(): Promise<Map<string, Uint8Array>> {
  const { outputFiles } = await build({
    entryPoints: [fromRoot('bench/browser/page.ts')],
    outdir: fromRoot('build/bench-page'),
    write: false,
    bundle: true,
    splitting: true,
    format: 'esm',
    define: { __dirname: '""' },
    loader: { '.wasm': 'binary' },
    plugins: [rustPeersInBrowser()],
    logLevel: 'error',
  });
  const scripts = new Map(
    outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]),
  );

  // liboqs computes the paths of its modules, so the bundler cannot follow them.
  const liboqs = fromRoot('node_modules/@oqs/liboqs-js/dist');
  for (const name of readdirSync(liboqs).filter((file) => /kem-.*\.min\.js$/.test(file))) {
    scripts.set(`/dist/${name}`, readFileSync(join(liboqs, name)));
  }
  return scripts;
}
