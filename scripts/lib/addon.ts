// Builds the AVX2 Node addon into prebuilds/, where this machine has a compiler for it.
import { appendFileSync, readFileSync } from 'node:fs';
import { CHECKSUM_BYTES, checksum } from '../../src/backends/checksum.js';
import { linkedSources, MODULES, moduleRoots } from './c-sources.js';
import { AVX2_FLAGS, BASELINE_FLAGS, compile, writeAtomically } from './compile.js';
import { fromRoot } from './paths.js';
import { run } from './process.js';
import { findCompiler } from './toolchain.js';

export const ADDON_PATH = fromRoot('prebuilds/linux-x64/lattice-kem.node');

const BINDING = 'native/node/addon.c';
const NODE_API_FLAGS = ['-isystem', 'node_modules/node-api-headers/include'];

/** Every kernel of every family, without a binding. */
export function kernelSources(): string[] {
  return linkedSources([BINDING, ...MODULES.flatMap(moduleRoots)]).filter(
    (source) => source !== BINDING,
  );
}

/** The compiler for the addon, if this is a platform that it is built for. */
export function addonCompiler(): string | undefined {
  return process.platform === 'linux' && process.arch === 'x64' ? findCompiler() : undefined;
}

function appendChecksum(path: string): void {
  const file = readFileSync(path);
  const padding = Buffer.alloc(-file.length & (CHECKSUM_BYTES - 1));
  const sum = Buffer.alloc(CHECKSUM_BYTES);
  sum.writeInt32LE(checksum(Buffer.concat([file, padding])));
  appendFileSync(path, Buffer.concat([padding, sum]));
}

export async function buildAddon(compiler: string, output = ADDON_PATH): Promise<void> {
  // The binding checks the processor, so it must hold no AVX2 instruction itself.
  const binding = await compile(compiler, [...BASELINE_FLAGS, ...NODE_API_FLAGS], [BINDING]);
  const kernels = await compile(compiler, AVX2_FLAGS, kernelSources());
  await writeAtomically(output, async (temporary) => {
    await run(compiler, ['-shared', '-nostdlib', '-s', ...binding, ...kernels, '-o', temporary]);
    appendChecksum(temporary);
  });
}
