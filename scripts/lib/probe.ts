// A probe is a C file of `PROBE(name)` functions (see tests/kernels/probe/probe.h). Tests and benchmarks use
// probes to reach single kernels, which the shipped binaries do not export.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { buildObjects } from './addon.js';
import { BUILDS, type BuildName } from './addon-targets.js';
import { fingerprint, linkedSources } from './c-sources.js';
import { BASELINE_FLAGS, compile, compileWasm, linkWasm, writeAtomically } from './compile.js';
import { ARM_COMPILER, isArmBuild, onArm } from './emulation.js';
import { fromRoot } from './paths.js';
import { run } from './process.js';
import { allowRelaxedSimd } from './relaxed-simd.js';
import { EMSCRIPTEN, ensureTool, findCompiler } from './toolchain.js';

/** `native-` and one build of the addon's kernels or the portable vectors, or else a module. */
export type ProbeTarget = `native-${BuildName | 'portable'}` | keyof typeof WASM_TARGETS;

const WASM_TARGETS = { 'wasm-relaxed': 'relaxed', 'wasm-simd': 'simd', wasm: 'scalar' } as const;

export interface ProbeResult {
  /** What the function returned: for a test, 0 or the line of the check that failed. */
  readonly value: number;
  /** The bytes that it left in its buffer. */
  readonly output: Uint8Array;
  readonly nanoseconds: number;
}

/** Calls a function with `input` at the start of its buffer, and reads back `outputLength` bytes. */
export type Probe = (
  name: string,
  options?: { argument?: number; input?: Uint8Array; outputLength?: number },
) => ProbeResult;

const BUFFER_BYTES = 1 << 20;

function wasmProbe(path: string): Probe {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path)));
  const memory = exports.memory as WebAssembly.Memory;
  const start = memory.buffer.byteLength;
  memory.grow(BUFFER_BYTES / 65536);
  const buffer = new Uint8Array(memory.buffer, start, BUFFER_BYTES);
  return (name, { argument = 0, input, outputLength = 0 } = {}) => {
    if (input) buffer.set(input);
    const call = exports[name] as (buffer: number, argument: number) => number;
    const before = performance.now();
    const value = call(start, argument);
    const nanoseconds = (performance.now() - before) * 1e6;
    return { value, output: buffer.slice(0, outputLength), nanoseconds };
  };
}

function nativeProbe([program = '', ...args]: readonly string[]): Probe {
  return (name, { argument = 0, input, outputLength = 0 } = {}) => {
    const child = spawnSync(program, [...args, name, String(argument), String(outputLength)], {
      input: input ?? '',
      maxBuffer: 2 * BUFFER_BYTES,
    });
    if (child.status !== 0) {
      throw new Error(`${name} ended with ${child.signal ?? child.status}\n${child.stderr}`);
    }
    return {
      value: Number(child.stdout.readBigInt64LE(0)),
      nanoseconds: Number(child.stdout.readBigInt64LE(8)),
      output: new Uint8Array(child.stdout.subarray(16)),
    };
  };
}

function probePath(sources: readonly string[], settings: readonly string[]): string {
  return fromRoot('build/probes', fingerprint(settings, sources).slice(0, 16));
}

/** Links a program from the very objects of a build. Its driver alone needs a C library. */
export async function linkNativeProbe(
  sources: readonly string[],
  build: BuildName | 'portable',
  extraFlags: readonly string[],
): Promise<string> {
  const flags = [...(build === 'portable' ? [] : BUILDS[build]), ...extraFlags];
  const objects = await buildObjects(
    isArmBuild(build) ? 'linux-arm64' : 'linux-x64',
    flags,
    sources,
  );
  const compiler = isArmBuild(build) ? ARM_COMPILER : findCompiler();
  if (!compiler) throw new Error('Native probes need gcc or clang.');
  const driver = await compile(compiler, BASELINE_FLAGS, ['tests/kernels/probe/main.c']);
  const path = probePath(sources, [build, ...extraFlags]);
  await writeAtomically(path, (temporary) =>
    run(compiler, ['-rdynamic', '-no-pie', ...objects, ...driver, '-ldl', '-o', temporary]),
  );
  return path;
}

/** Compiles a probe with the kernels that it includes, at release flags plus `extraFlags`. */
export async function buildProbe(
  source: string,
  target: ProbeTarget,
  extraFlags: readonly string[] = [],
): Promise<Probe> {
  const sources = linkedSources([source]);
  if (target === 'wasm' || target === 'wasm-simd' || target === 'wasm-relaxed') {
    if (target === 'wasm-relaxed') allowRelaxedSimd();
    const objects = await compileWasm(WASM_TARGETS[target], sources, extraFlags);
    const path = probePath(sources, [target, ...extraFlags]);
    await linkWasm(await ensureTool(EMSCRIPTEN), [], objects, path);
    return wasmProbe(path);
  }
  const build = target.replace('native-', '') as BuildName | 'portable';
  const path = await linkNativeProbe(sources, build, extraFlags);
  return nativeProbe([...(isArmBuild(build) ? onArm(build) : []), path]);
}
