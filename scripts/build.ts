// Builds all that a clone needs to run: dist/, and the addon where a compiler is at hand.
// It prints to standard error only, because `npm pack --json` shares its standard output.
import { rmSync } from 'node:fs';
import { ADDON_PATH, addonCompiler, buildAddon } from './lib/addon.js';
import { buildDist } from './lib/dist.js';

async function buildAddonIfPossible(): Promise<void> {
  const compiler = addonCompiler();
  try {
    if (!compiler) throw new Error('it needs Linux on x86-64, and gcc or clang');
    await buildAddon(compiler);
  } catch (error) {
    // A compiler that we have not met must not stop an install. The tests notice a missing addon.
    rmSync(ADDON_PATH, { force: true });
    console.error(`WebAssembly will stand in for the AVX2 addon: ${(error as Error).message}`);
  }
}

await Promise.all([buildDist(), buildAddonIfPossible()]);
