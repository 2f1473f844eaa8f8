// Builds ../planted/ with the same compilers, flags and bindings as the real kernels.
import { mkdirSync, writeFileSync } from 'node:fs';
import { buildObjects } from '../../../scripts/lib/addon.js';
import { TARGETS, type TargetName } from '../../../scripts/lib/addon-targets.js';
import { linkedSources } from '../../../scripts/lib/c-sources.js';
import { compileWasm, linkWasm, llvmTool } from '../../../scripts/lib/compile.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { run } from '../../../scripts/lib/process.js';
import { EMSCRIPTEN, ensureTool } from '../../../scripts/lib/toolchain.js';
import { Construction } from '../../../src/families/constructions.js';
import { type Experiment, experiments } from './experiments.js';
import { type Image, llvm, readImage } from './image.js';
import type { Subject } from './subjects.js';

/** In the order of `fault` in the C. */
const FAULTS = [
  'none',
  'branch',
  'select',
  'address',
  'length',
  'callee',
  'division',
  'declassified secret',
  'verdict',
  'deep stack',
  'scratch copy',
  'overread',
  'dirty slack',
  'signed overflow',
  'out of range',
  'divergence',
  'full registers',
  'table write',
  'masked load',
  'subnormal',
] as const;
export type Fault = (typeof FAULTS)[number];

export const PLANTED_SOURCES = linkedSources([
  'tests/evidence/planted/construction.c',
  'native/api/kem.c',
]);

export function plantedSubject(fault: Fault): Subject {
  return { name: fault, construction: Construction.X25519, parameters: [FAULTS.indexOf(fault)] };
}

async function buildModule(): Promise<string> {
  const emcc = await ensureTool(EMSCRIPTEN);
  const objects = await compileWasm('simd', [...PLANTED_SOURCES, 'wasm/binding.c']);
  const path = fromRoot('build/evidence/planted.wasm');
  await linkWasm(emcc, ['--export=declassify'], objects, path);
  return path;
}

let built: Promise<string> | undefined;

export function plantedModule(): Promise<string> {
  built ??= buildModule();
  return built;
}

export async function plantedExperiments(...faults: Fault[]): Promise<Experiment[]> {
  const module = await plantedModule();
  return faults.flatMap((fault) => experiments(plantedSubject(fault), module));
}

export async function plantedLibrary(target: TargetName): Promise<Image> {
  const objects = await buildObjects(target, [], ['tests/evidence/planted/addon.c']);
  const path = fromRoot('build/evidence', `planted-${target}.node`);
  const map = `${path}.map`;
  mkdirSync(fromRoot('build/evidence'), { recursive: true });
  if (TARGETS[target].format === 'elf') {
    await run(await llvmTool('ld.lld'), ['-shared', `--Map=${map}`, ...objects, '-o', path]);
  } else {
    writeFileSync(`${path}.def`, 'LIBRARY msvcrt.dll\nEXPORTS\ngetenv\n');
    await llvm('dlltool', '-m', 'i386:x86-64', '-d', `${path}.def`, '-l', `${path}.lib`);
    const flags = ['/dll', '/nodefaultlib', '/noimplib', '/entry:run_unasked', `/lldmap:${map}`];
    await run(await llvmTool('lld-link'), [...flags, ...objects, `${path}.lib`, `/out:${path}`]);
  }
  return readImage(target, path, map);
}
