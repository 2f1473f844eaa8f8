import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { ENTRIES } from './paths.js';
import { run } from './process.js';

/**
 * Globals that the declarations name but a user's `lib` may lack. Each of these merges with the real
 * declaration where there is one.
 */
const GLOBALS = {
  '[Symbol.dispose]': 'interface SymbolConstructor { readonly dispose: unique symbol }',
  AbortSignal: 'interface AbortSignal {}',
  'ReadableStream<': 'interface ReadableStream<R = any> {}',
  'TransformStream<': 'interface TransformStream<I = any, O = any> {}',
  'WritableStream<': 'interface WritableStream<W = any> {}',
};

function withGlobals(text: string): string {
  const needed = Object.entries(GLOBALS).filter(([name]) => text.includes(name));
  return text + needed.map(([, declaration]) => `declare global { ${declaration} }\n`).join('');
}

function importedBy(path: string, text: string): string[] {
  return [...text.matchAll(/(?:from |import\()['"](\.[^'"]+)\.js['"]/g)].map(([, target]) =>
    posix.join(path, '..', `${target}.d.ts`),
  );
}

/** The type declarations that the entry points lead to, by path. */
export async function declarations(): Promise<Map<string, string>> {
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-types-'));
  try {
    const compiler = 'node_modules/typescript/bin/tsc';
    await run(process.execPath, [compiler, '-p', 'tsconfig.build.json', '--outDir', folder]);
    const texts = new Map<string, string>();
    const paths = new Set(ENTRIES.map((name) => `entries/${name}.d.ts`));
    for (const path of paths) {
      const text = readFileSync(join(folder, path), 'utf8');
      texts.set(path, withGlobals(text));
      for (const imported of importedBy(path, text)) paths.add(imported);
    }
    return texts;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
