// Builds the WebAssembly modules in wasm/, and tells whether they are as new as their sources.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fingerprint, linkedSources, MODULES, moduleRoots } from './c-sources.js';
import { compile, linkWasm, WASM_LINK_FLAGS, WASM_VARIANTS, type WasmVariant } from './compile.js';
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

function stampPath(family: string): string {
  return fromRoot('wasm', `${family}.stamp`);
}

/** Ties a family's modules to the sources, flags and compiler that made them. */
function stamp(family: string): string {
  const settings = [
    EMSCRIPTEN.version,
    ...WASM_VARIANTS.simd,
    ...WASM_LINK_FLAGS,
    ...RELEASE_FLAGS,
  ];
  const hash = createHash('sha256').update(fingerprint(settings, moduleSources(family)));
  for (const variant of VARIANTS) hash.update(readFileSync(modulePath(family, variant)));
  return `${hash.digest('hex')}\n`;
}

export function isFresh(family: string): boolean {
  const files = [stampPath(family), ...VARIANTS.map((variant) => modulePath(family, variant))];
  return files.every(existsSync) && readFileSync(stampPath(family), 'utf8') === stamp(family);
}

async function buildFamily(family: string, folder: string): Promise<void> {
  const emcc = await ensureTool(EMSCRIPTEN);
  for (const variant of VARIANTS) {
    const objects = await compile(emcc, WASM_VARIANTS[variant], moduleSources(family));
    await linkWasm(emcc, RELEASE_FLAGS, objects, modulePath(family, variant, folder));
  }
}

export async function updateModules(): Promise<void> {
  for (const family of MODULES.filter((name) => !isFresh(name))) {
    await buildFamily(family, 'wasm');
    for (const variant of VARIANTS) chmodSync(modulePath(family, variant), 0o644);
    writeFileSync(stampPath(family), stamp(family));
    console.error(`Rebuilt wasm/${family}.*.wasm`);
  }
}

/** Rebuilds every module aside, and says whether all equal the committed bytes. */
export async function checkModules(): Promise<boolean> {
  let allSame = true;
  for (const family of MODULES) {
    await buildFamily(family, 'build/wasm');
    for (const variant of VARIANTS) {
      const rebuilt = readFileSync(modulePath(family, variant, 'build/wasm'));
      const same = rebuilt.equals(readFileSync(modulePath(family, variant)));
      console.log(
        `wasm/${family}.${variant}.wasm: ${same ? 'reproduced' : 'DIFFERS from a rebuild'}`,
      );
      allSame &&= same;
    }
  }
  return allSame;
}
