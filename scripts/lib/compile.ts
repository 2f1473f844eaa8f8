import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { fingerprint } from './c-sources.js';
import { fromRoot } from './paths.js';
import { mapOnCores, run, versionText } from './process.js';
import { EMSCRIPTEN, ensureTool } from './toolchain.js';

const COMMON_FLAGS = [
  '-std=c11',
  '-Inative',
  '-O2',
  '-ffreestanding',
  '-fno-strict-aliasing',
  '-fvisibility=hidden',
  ...['all', 'extra', 'error', 'shadow', 'vla', 'missing-prototypes'].map((name) => `-W${name}`),
];

/** Nothing comes from the system. Modules spare each file the parsing of every intrinsic. */
export const PINNED_CLANG_FLAGS = [
  '--no-default-config',
  '-nostdlibinc',
  '-fmodules',
  '-fmodules-cache-path=build/clang-modules',
];

/** What emcc passes to clang that bears on the code. Starting emcc takes longer than compiling. */
export const EMSCRIPTEN_FLAGS = [
  ...PINNED_CLANG_FLAGS,
  '--target=wasm32-unknown-emscripten',
  ...['-combiner-global-alias-analysis=false', '-disable-lsr'].flatMap((flag) => ['-mllvm', flag]),
];

/** The kernels are vectorised by hand; the auto-vectoriser adds only bytes and stalls. */
export const NO_AUTO_VECTORS = ['-fno-vectorize', '-fno-slp-vectorize'];

const WASM_FLAGS = [...COMMON_FLAGS, ...NO_AUTO_VECTORS, '-fno-unroll-loops'];

/** For native code that has to run on any processor, and for the portable vectors. */
export const BASELINE_FLAGS = [...COMMON_FLAGS, '-fno-stack-protector'];

export const WASM_VARIANTS = {
  simd: [...WASM_FLAGS, '-msimd128'],
  relaxed: [...WASM_FLAGS, '-msimd128', '-mrelaxed-simd'],
  scalar: WASM_FLAGS,
};
export type WasmVariant = keyof typeof WASM_VARIANTS;

/**
 * With the stack first, an overflow traps rather than running into the data. The stack pointer is
 * exported so that the host can put it back after an exception.
 */
export const WASM_LINK_FLAGS = [
  '--no-entry',
  '--stack-first',
  '-z',
  'stack-size=196608',
  '--export=__stack_pointer',
];

/** Writes a file under a temporary name, so that a parallel or interrupted build never sees half. */
export async function writeAtomically(
  path: string,
  write: (temporary: string) => Promise<unknown>,
): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `${randomUUID()}-${basename(path)}`);
  await write(temporary);
  renameSync(temporary, path);
}

/** emcc looks on PATH for the clang and Python that were installed beside it. */
function besideOnPath(program: string): NodeJS.ProcessEnv {
  return { PATH: `${dirname(program)}${delimiter}${process.env.PATH}` };
}

const versions = new Map<string, string>();

/** An upgrade leaves a compiler's path as it was. */
function identityOf(compiler: string): string[] {
  if (!versions.has(compiler))
    versions.set(compiler, versionText(compiler, besideOnPath(compiler)));
  return [compiler, versions.get(compiler) as string];
}

/** Compiles each source to an object file, cached in build/ by content. Returns their paths. */
export function compile(
  compiler: string,
  flags: readonly string[],
  sources: readonly string[],
): Promise<string[]> {
  return mapOnCores(sources, async (source) => {
    const key = fingerprint([...identityOf(compiler), ...flags], [source]).slice(0, 20);
    const object = fromRoot('build/objects', `${basename(source, '.c')}-${key}.o`);
    if (!existsSync(object)) {
      await writeAtomically(object, (temporary) =>
        run(compiler, [...flags, '-c', source, '-o', temporary], besideOnPath(compiler)),
      );
    }
    return object;
  });
}

let llvmRoot: Promise<string> | undefined;

/** A program of the LLVM that comes with the pinned Emscripten, such as `clang`. */
export async function llvmTool(name: string, emcc?: string): Promise<string> {
  emcc ??= await ensureTool(EMSCRIPTEN);
  llvmRoot ??= run(join(dirname(emcc), 'em-config'), ['LLVM_ROOT'], besideOnPath(emcc));
  return join((await llvmRoot).trim(), name);
}

export async function compileWasm(
  variant: WasmVariant,
  sources: readonly string[],
  extraFlags: readonly string[] = [],
): Promise<string[]> {
  const flags = [...EMSCRIPTEN_FLAGS, ...WASM_VARIANTS[variant]];
  return compile(await llvmTool('clang'), [...flags, ...extraFlags], sources);
}

/** Links with wasm-ld itself: emcc would add a libc, imports and glue that the kernels never use. */
export async function linkWasm(
  emcc: string,
  flags: readonly string[],
  objects: readonly string[],
  output: string,
): Promise<void> {
  const linker = await llvmTool('wasm-ld', emcc);
  await writeAtomically(output, (temporary) =>
    run(linker, [...WASM_LINK_FLAGS, ...flags, ...objects, '-o', temporary]),
  );
}
