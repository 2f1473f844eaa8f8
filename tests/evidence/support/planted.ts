// Builds planted/construction.c with the same compilers, flags and bindings as the real kernels.
import { linkedSources } from '../../../scripts/lib/c-sources.js';
import { compile, linkWasm, WASM_VARIANTS } from '../../../scripts/lib/compile.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { EMSCRIPTEN, ensureTool } from '../../../scripts/lib/toolchain.js';
import { Construction } from '../../../src/families/constructions.js';
import { type Experiment, experiments } from './experiments.js';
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
  const objects = await compile(emcc, WASM_VARIANTS.simd, [...PLANTED_SOURCES, 'wasm/binding.c']);
  const path = fromRoot('build/evidence/planted.wasm');
  await linkWasm(emcc, ['--export=declassify'], objects, path);
  return path;
}

let built: Promise<string> | undefined;

export function plantedModule(): Promise<string> {
  built ??= buildModule();
  return built;
}

export async function plantedExperiments(fault: Fault): Promise<Experiment[]> {
  return experiments(plantedSubject(fault), await plantedModule());
}
