// Builds the WebAssembly modules in wasm/.
import { dirname, join } from 'node:path';
import { type Artifact, isUpToDate } from './artifacts.js';
import { linkedSources, moduleRoots } from './c-sources.js';
import {
  compileWasm,
  EMSCRIPTEN_FLAGS,
  linkWasm,
  WASM_LINK_FLAGS,
  WASM_VARIANTS,
  type WasmVariant,
  writeAtomically,
} from './compile.js';
import { fromRoot } from './paths.js';
import { run, versionText } from './process.js';
import { EMSCRIPTEN, ensureTool } from './toolchain.js';

/** `declassify` is exported so that the constant-time check can find it in a stripped module. */
const RELEASE_FLAGS = ['--strip-all', '--compress-relocations', '--export=declassify'];

/** Another version would give other bytes. */
const BINARYEN = 'wasm-opt version 117';
/**
 * Nothing is inlined, since an engine optimises a function only between calls to it. The lowest kB is
 * the far end of the stack, which no call reaches, so small offsets can go into loads and stores.
 */
const SHRINK_FLAGS = [
  '--no-inline=*',
  '-Oz',
  '--converge',
  '--low-memory-unused',
  ...['bulk-memory', 'mutable-globals', 'sign-ext'].map((feature) => `--enable-${feature}`),
];

const FEATURES = { simd: ['simd'], relaxed: ['simd', 'relaxed-simd'], scalar: [] };

export function moduleSources(family: string): string[] {
  return linkedSources(['wasm/binding.c', ...moduleRoots(family)]);
}

/** The transforms and X25519 are all that gains from relaxed SIMD, and both come with a ring. */
export function variantsOf(family: string): WasmVariant[] {
  const hasRing = moduleSources(family).includes('native/ring/ring.c');
  return hasRing ? ['simd', 'relaxed', 'scalar'] : ['simd', 'scalar'];
}

export function modulePath(family: string, variant: WasmVariant, folder = 'wasm'): string {
  return fromRoot(folder, `${family}.${variant}.wasm`);
}

async function buildFamily(family: string, folder: string): Promise<void> {
  const emcc = await ensureTool(EMSCRIPTEN);
  const optimiser = join(dirname(emcc), 'wasm-opt');
  if (!versionText(optimiser).startsWith(BINARYEN)) {
    throw new Error(`Expected ${BINARYEN} at ${optimiser}.`);
  }
  for (const variant of variantsOf(family)) {
    const objects = await compileWasm(variant, moduleSources(family));
    const features = FEATURES[variant].map((feature) => `--enable-${feature}`);
    await writeAtomically(modulePath(family, variant, folder), async (path) => {
      await linkWasm(emcc, RELEASE_FLAGS, objects, path);
      await run(optimiser, [...SHRINK_FLAGS, ...features, path, '-o', path]);
    });
  }
}

export function moduleArtifact(family: string): Artifact {
  return {
    folder: 'wasm',
    name: family,
    files: variantsOf(family).map((variant) => `${family}.${variant}.wasm`),
    settings: [
      ...EMSCRIPTEN_FLAGS,
      ...WASM_VARIANTS.relaxed,
      ...WASM_LINK_FLAGS,
      ...RELEASE_FLAGS,
      BINARYEN,
      ...SHRINK_FLAGS,
    ],
    sources: moduleSources(family),
    build: (folder) => buildFamily(family, folder),
  };
}

export function isFresh(family: string): boolean {
  return isUpToDate(moduleArtifact(family));
}
