// Builds the WebAssembly modules in wasm/.
import { type Artifact, isUpToDate } from './artifacts.js';
import { linkedSources, moduleRoots } from './c-sources.js';
import {
  compileWasm,
  linkWasm,
  WASM_LINK_FLAGS,
  WASM_VARIANTS,
  type WasmVariant,
} from './compile.js';
import { fromRoot } from './paths.js';
import { EMSCRIPTEN, ensureTool } from './toolchain.js';

const VARIANTS = Object.keys(WASM_VARIANTS) as WasmVariant[];
/** `declassify` is exported so that the constant-time check can find it in a stripped module. */
const RELEASE_FLAGS = ['--strip-all', '--compress-relocations', '--export=declassify'];

export function moduleSources(family: string): string[] {
  return linkedSources(['wasm/binding.c', ...moduleRoots(family)]);
}

export function modulePath(family: string, variant: WasmVariant, folder = 'wasm'): string {
  return fromRoot(folder, `${family}.${variant}.wasm`);
}

async function buildFamily(family: string, folder: string): Promise<void> {
  const emcc = await ensureTool(EMSCRIPTEN);
  for (const variant of VARIANTS) {
    const objects = await compileWasm(variant, moduleSources(family));
    await linkWasm(emcc, RELEASE_FLAGS, objects, modulePath(family, variant, folder));
  }
}

export function moduleArtifact(family: string): Artifact {
  return {
    folder: 'wasm',
    name: family,
    files: VARIANTS.map((variant) => `${family}.${variant}.wasm`),
    settings: [...WASM_VARIANTS.simd, ...WASM_LINK_FLAGS, ...RELEASE_FLAGS],
    sources: moduleSources(family),
    build: (folder) => buildFamily(family, folder),
  };
}

export function isFresh(family: string): boolean {
  return isUpToDate(moduleArtifact(family));
}
