// Bundles src/ into few files, since each costs a runtime about a millisecond and a page a request.
// Every entry point is one file beside core.js, which holds all the state that entries share.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { TEXT_BASE } from '../../src/backends/module-text.js';
import { ENTRIES, fromRoot } from './paths.js';
import { embeddedBytes } from './wasm-edits.js';

export const TARGET = 'es2022';

/** core.js holds these and all that they import. Any other module is copied into each user. */
const CORE_ROOTS = ['src/core/load.ts'];

/** A file of its own, because the main entry loads it on demand. */
const COMBINER = fromRoot('src/combiner/with-x25519.ts');

const entrySource = (name: string): string => fromRoot(`src/entries/${name}.ts`);

export interface Flavour {
  /** Whether the code loads the addon, and may use `Buffer`. */
  readonly node: boolean;
  /** Whether WebAssembly is imported as text in a script (Node's is `.mjs`), or as a real file. */
  readonly moduleExtension: '.js' | '.mjs' | '.wasm' | '.wasm?module';
}

export const NODE: Flavour = { node: true, moduleExtension: '.mjs' };

const OPTIONS = {
  absWorkingDir: fromRoot(),
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  target: TARGET,
  write: false,
} satisfies BuildOptions;

/** A module as the string literal that module-base64.ts reads. */
export function base64Literal(path: string): string {
  return `"${embeddedBytes(path).toString('base64')}"`;
}

/** A module as the ASCII string literal that module-text.ts reads. */
export function textLiteral(path: string): string {
  const letters = Buffer.from(embeddedBytes(path).map((byte) => TEXT_BASE - byte));
  return JSON.stringify(letters.toString('latin1')).replace(
    /[\x7f-\xff]/g,
    (letter) => `\\x${letter.charCodeAt(0).toString(16)}`,
  );
}

function flavoured({ node, moduleExtension }: Flavour): Plugin {
  return {
    name: 'flavour',
    setup(plugin) {
      // Next.js's edge runtime has a `setImmediate` that throws, as do all functions of its `process`.
      if (moduleExtension === '.wasm?module') {
        plugin.initialOptions.define = {
          'globalThis.process': 'undefined',
          'globalThis.setImmediate': 'undefined',
        };
      }
      plugin.onResolve({ filter: /\.wasm$/ }, ({ path, kind }) => {
        // Node would spend most of a millisecond on one more file, even if it then ran the addon.
        if (node && kind === 'import-statement') return undefined;
        return { path: `../wasm/${basename(path, '.wasm')}${moduleExtension}`, external: true };
      });
      plugin.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
        contents: `export default ${base64Literal(path)};`,
      }));
      const [filter, standIn] = node
        ? [/\/module-text\.js$/, 'module-base64.ts']
        : [/\/native\.js$/, 'native-absent.ts'];
      plugin.onResolve({ filter }, () => ({ path: fromRoot('src/backends', standIn) }));
      // x.node.ts takes the place of x.ts in Node, and x.edge.ts in the edge runtimes.
      const suffix = node ? '.node.ts' : moduleExtension.startsWith('.wasm') && '.edge.ts';
      plugin.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir, importer }) => {
        const own = suffix && resolve(resolveDir, path.replace(/\.js$/, suffix));
        return own && own !== importer && existsSync(own) ? { path: own } : undefined;
      });
    },
  };
}

/** Turns each import of a source in `homes` into an import of the file that holds it. */
function importingFrom(homes: ReadonlyMap<string, string>): Plugin {
  return {
    name: 'shared-files',
    setup(plugin) {
      plugin.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
        const home = homes.get(resolve(resolveDir, path.replace(/\.js$/, '.ts')));
        return home ? { path: home, external: true, sideEffects: false } : undefined;
      });
    },
  };
}

/** The command, which imports the built entry points that it needs. */
export async function bundleCommand(): Promise<string> {
  const homes = new Map(ENTRIES.map((name) => [entrySource(name), `./${name}.js`]));
  const { outputFiles } = await build({
    ...OPTIONS,
    platform: 'node',
    entryPoints: ['src/cli/main.ts'],
    plugins: [flavoured(NODE), importingFrom(homes)],
  });
  return outputFiles.map(({ text }) => text).join('');
}

/** Returns each file's code as an ES module, by its name without the extension. */
export async function bundleUnits(flavour: Flavour): Promise<Map<string, string>> {
  const plugins = [flavoured(flavour)];
  const { metafile } = await build({
    ...OPTIONS,
    entryPoints: CORE_ROOTS,
    plugins,
    metafile: true,
  });
  const coreSources = Object.keys(metafile.inputs).sort();
  const contents = coreSources.map((source) => `export * from './${source}';`).join('\n');
  const core = await build({ ...OPTIONS, stdin: { contents, resolveDir: fromRoot() }, plugins });

  const homes = new Map(coreSources.map((source) => [fromRoot(source), './core.js']));
  homes.set(COMBINER, './with-x25519.js');
  const rest = await build({
    ...OPTIONS,
    entryPoints: [...ENTRIES.map(entrySource), COMBINER],
    entryNames: '[name]',
    plugins: [...plugins, importingFrom(homes)],
  });
  return new Map([
    ...core.outputFiles.map(({ text }) => ['core', text] as const),
    ...rest.outputFiles.map(({ path, text }) => [basename(path, '.js'), text] as const),
  ]);
}
