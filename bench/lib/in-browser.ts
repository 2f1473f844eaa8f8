// Runs a portable subject in a page, which sends its tables back.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Plugin } from 'esbuild';
import { type Browser, runInBrowser } from '../../scripts/lib/pages.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import type { Bench, Library, Row } from './subject.js';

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

/** liboqs computes the paths of its modules, so the bundler cannot follow them. */
function liboqsScripts(): Map<string, Uint8Array> {
  const folder = fromRoot('node_modules/@oqs/liboqs-js/dist');
  const names = readdirSync(folder).filter((file) => /kem-.*\.min\.js$/.test(file));
  return new Map(names.map((name) => [`/dist/${name}`, readFileSync(join(folder, name))]));
}

/** The source of a `Library` for the page, with an import of each entry that the bundler can follow. */
function librarySource(library: Library | undefined): string {
  if (!library) return 'undefined';
  const web = join(library.folder, 'node_modules/lattice-kem/dist/web');
  const imports = readdirSync(web).map((file) => {
    const specifier = `lattice-kem/${basename(file, '.js')}`.replace('/index', '');
    return `'${specifier}': () => import(${JSON.stringify(join(web, file))})`;
  });
  return `{ folder: '', import: (specifier) => ({ ${imports} })[specifier]() }`;
}

type Report = { show: [Row[], number] } | { note: string };

export async function runSubjectIn(browser: Browser, name: string, bench: Bench): Promise<void> {
  const builds = bench.builds.map(
    ({ name, backend, ours, other }) =>
      `{ name: '${name}', backend: '${backend}', ours: ${librarySource(ours)}, other: ${librarySource(other)} }`,
  );
  const body = `
    if (!crossOriginIsolated) throw new Error('The page is not isolated, so its clock is coarse.');
    await (await import('./bench/${name}.ts')).default.run({
      ...${JSON.stringify({ words: bench.words, seconds: bench.seconds })},
      builds: [${builds}],
      show: (rows, textColumns = 1) => report({ show: [rows, textColumns] }),
      note: (note) => report({ note }),
    });`;
  await runInBrowser(browser, body, {
    bundling: {
      define: { __dirname: '""' },
      loader: { '.wasm': 'binary' },
      plugins: [rustPeersInBrowser()],
    },
    scripts: liboqsScripts(),
    onReport(report: Report) {
      if ('note' in report) bench.note(report.note);
      else bench.show(...report.show);
    },
  });
}
