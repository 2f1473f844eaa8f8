// Runs and compiles the code blocks of the manual, as a reader's own project would.
import { execFile } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { fromRoot } from '../../scripts/lib/paths.js';

export const FENCED = /^( *)(`{3,})(\w*).*\n([\s\S]*?)^\1\2 *$/gm;

/** The blocks in any of the languages, each with the line of its opening fence. */
export function blocksIn(markdown: string, ...languages: string[]) {
  return [...markdown.matchAll(FENCED)]
    .filter((match) => languages.includes(match[3]))
    .map((match) => ({ line: markdown.slice(0, match.index).split('\n').length, code: match[4] }));
}

/** Runs Node in a project that has these files, this package and its development dependencies. */
async function runInProject(files: Record<string, string>, ...args: string[]) {
  const outer = mkdtempSync(join(tmpdir(), 'lattice-kem-example-'));
  const project = join(outer, 'project');
  try {
    mkdirSync(join(project, 'node_modules'), { recursive: true });
    symlinkSync(fromRoot('node_modules'), join(outer, 'node_modules'), 'junction');
    symlinkSync(fromRoot(), join(project, 'node_modules/lattice-kem'), 'junction');
    for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
    const options = { cwd: project, timeout: 120_000, killSignal: 'SIGKILL' as const };
    return await promisify(execFile)(process.execPath, args, options);
  } finally {
    rmSync(outer, { recursive: true, force: true });
  }
}

export function runExample(code: string) {
  return runInProject({ 'example.mjs': code }, 'example.mjs');
}

/** What one of a page's examples exports under this name. */
export async function exportedBy(page: string, name: string) {
  const declares = new RegExp(`^export .*\\b${name}\\b`, 'm');
  const blocks = blocksIn(readFileSync(fromRoot(page), 'utf8'), 'js');
  // Inside the repository, where the example's imports resolve.
  mkdirSync(fromRoot('build'), { recursive: true });
  const folder = mkdtempSync(fromRoot('build/example-'));
  try {
    writeFileSync(join(folder, 'example.mjs'), blocks.find(({ code }) => declares.test(code)).code);
    return (await import(join(folder, 'example.mjs')))[name];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One line that imports every type in the package's declarations. */
function importOfAllTypes(): string {
  const folder = fromRoot('dist/types');
  const homes = new Map<string, string>();
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (!file.endsWith('.d.ts')) continue;
    const text = readFileSync(join(folder, file), 'utf8');
    for (const [, name] of text.matchAll(/^export (?:interface|type|declare class) (\w+)/gm)) {
      homes.set(name, JSON.stringify(join(folder, file.replace(/\.d\.ts$/, '.js'))));
    }
  }
  return [...homes].map(([name, home]) => `import type { ${name} } from ${home};`).join('');
}

/**
 * Compiles each block as a module of its own. A block that imports nothing is taken for a list of
 * signatures, which need no bodies and may name the package's types.
 */
export async function typeErrors(blocks: { page: string; line: number; code: string }[]) {
  const prelude = `${importOfAllTypes()} declare namespace signatures {`;
  const sources = blocks.map(({ code }, index) => [
    `${index}.mts`,
    /^ *import /m.test(code) ? code : `${prelude}${code}}`,
  ]);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'esnext',
    types: ['node'],
  };
  const files = {
    ...Object.fromEntries(sources),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  };
  const compiler = fromRoot('node_modules/typescript/bin/tsc');
  const output = await runInProject(files, compiler, '--pretty', 'false').then(
    () => '',
    (error) => error.stdout || error.message,
  );
  return (output.match(/^\S.*(\n .*)*/gm) ?? []).map((error) =>
    error.replace(/^(\d+)\.mts\((\d+),\d+\)/, (_, index, row) => {
      const { page, line } = blocks[index];
      return `${page}:${line + Number(row)}`;
    }),
  );
}
