// Builds the addon for each target with the pinned clang, which needs no SDK for any of them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addonPath, BUILDS, TARGETS, type Target, type TargetName } from './addon-targets.js';
import type { Artifact } from './artifacts.js';
import { linkedSources, MODULES, moduleRoots } from './c-sources.js';
import {
  BASELINE_FLAGS,
  compile,
  llvmTool,
  NO_AUTO_VECTORS,
  PINNED_CLANG_FLAGS,
  writeAtomically,
} from './compile.js';
import { fromRoot } from './paths.js';
import { run } from './process.js';
import { PROVIDER_FLAGS, PROVIDER_SOURCES } from './tls-provider.js';

export const BINDING = 'native/node/binding.c';
const POOL = 'native/node/pool.c';
const SHARED_SOURCES = ['native/node/addon.c', POOL, 'native/tls/install.c', ...PROVIDER_SOURCES];
export const NODE_API = 'node_modules/node-api-headers';
const CLANG_FLAGS = [...PINNED_CLANG_FLAGS, ...NO_AUTO_VECTORS, '-isystem', `${NODE_API}/include`];

interface Format {
  /** What is linked once, beside the builds. */
  readonly sources: readonly string[];
  readonly linkFlags: readonly string[];
  /** Followed by a path, asks for the linker's map. */
  readonly mapFlag: string;
  link(flags: readonly string[], inputs: string[], output: string, folder: string): Promise<void>;
}

async function llvm(tool: string, args: readonly string[]): Promise<string> {
  return run(await llvmTool(tool), args);
}

async function importLibrary(definitions: string, path: string): Promise<string> {
  writeFileSync(`${path}.def`, definitions);
  await llvm('llvm-dlltool', ['-m', 'i386:x86-64', '-d', `${path}.def`, '-l', `${path}.lib`]);
  return `${path}.lib`;
}

const FORMATS: Record<Target['format'], Format> = {
  elf: {
    sources: SHARED_SOURCES,
    // native/tls/install.c says why the file is never unloaded.
    linkFlags: [
      '-shared',
      '-znoexecstack',
      '-znow',
      '-znodelete',
      '--whole-archive',
      '--strip-all',
    ],
    mapFlag: '--Map=',
    async link(flags, inputs, output) {
      await llvm('ld.lld', [...flags, ...inputs, '-o', output]);
    },
  },
  pe: {
    sources: [...SHARED_SOURCES, 'native/node/windows.c'],
    linkFlags: ['/dll', '/noentry', '/nodefaultlib', '/noimplib', '/Brepro', '/delayload:NODE.EXE'],
    mapFlag: '/lldmap:',
    async link(flags, inputs, output, folder) {
      const node = readFileSync(fromRoot(NODE_API, 'def/node_api.def'), 'utf8');
      const system =
        'LIBRARY kernel32.dll\nEXPORTS\nGetModuleHandleA\nGetModuleHandleExA\nGetProcAddress\n';
      await llvm('lld-link', [
        ...flags,
        ...inputs.map((input) => (input.endsWith('.a') ? `/wholearchive:${input}` : input)),
        await importLibrary(node, join(folder, 'node')),
        await importLibrary(system, join(folder, 'kernel32')),
        `/out:${output}`,
      ]);
    },
  },
};

/** Every kernel of every family, without a binding. */
export function kernelSources(): string[] {
  return linkedSources([BINDING, ...MODULES.flatMap(moduleRoots)]).filter(
    (source) => source !== BINDING && source !== POOL,
  );
}

/** With a build's flags, gives the very objects that the addon is linked from. */
export async function buildObjects(
  target: TargetName,
  flags: readonly string[],
  sources: readonly string[],
): Promise<string[]> {
  const all = [...BASELINE_FLAGS, ...CLANG_FLAGS, ...TARGETS[target].flags, ...flags];
  return compile(await llvmTool('clang'), all, sources);
}

/** Puts a build's name before each of its symbols, so that all builds can share one file. */
async function archiveBuild(name: string, objects: string[], folder: string): Promise<string> {
  const [archive, renames] = [join(folder, `${name}.a`), join(folder, `${name}.txt`)];
  await llvm('llvm-ar', ['qcD', archive, ...objects]);
  const listing = await llvm('llvm-nm', ['--defined-only', '--extern-only', '-j', archive]);
  const symbols = new Set(listing.match(/^\S*[^\s:]$/gm));
  writeFileSync(renames, Array.from(symbols, (one) => `${one} ${name}_${one}\n`).join(''));
  await llvm('llvm-objcopy', [`--redefine-syms=${renames}`, archive]);
  return archive;
}

export interface AddonOptions {
  /** Sources to link in place of `kernelSources()`. */
  readonly kernels?: readonly string[];
  /** Where to write the linker's map, in a folder that exists. */
  readonly map?: string;
}

export async function buildAddon(
  target: TargetName,
  output: string,
  { kernels = kernelSources(), map }: AddonOptions = {},
): Promise<void> {
  const { builds, format } = TARGETS[target];
  const { sources, linkFlags, mapFlag, link } = FORMATS[format];
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-addon-'));
  try {
    const list = `-DEACH_BUILD(X)=${builds.map((name) => `X(${name})`).join('')}`;
    const inputs = await buildObjects(target, [list, ...PROVIDER_FLAGS], sources);
    for (const build of builds) {
      const objects = await buildObjects(target, BUILDS[build], [BINDING, ...kernels]);
      inputs.push(await archiveBuild(build, objects, folder));
    }
    // A Windows library holds the name that it was linked under.
    const linked = join(folder, 'lattice-kem.node');
    await link(map ? [...linkFlags, mapFlag + map] : linkFlags, inputs, linked, folder);
    await writeAtomically(output, async (path) => writeFileSync(path, readFileSync(linked)));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function addonArtifact(target: TargetName): Artifact {
  const { format, flags, builds } = TARGETS[target];
  const { sources, linkFlags } = FORMATS[format];
  return {
    folder: 'native/node',
    name: target,
    files: [`${target}.node`],
    settings: [
      ...BASELINE_FLAGS,
      ...CLANG_FLAGS,
      ...PROVIDER_FLAGS,
      ...linkFlags,
      ...flags,
      ...builds.flatMap((build) => [build, ...BUILDS[build]]),
    ],
    sources: [...sources, BINDING, ...kernelSources()],
    build: (folder) => buildAddon(target, addonPath(target, folder)),
  };
}
