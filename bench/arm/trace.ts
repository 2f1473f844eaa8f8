// Records the instructions that an exchange executes on arm64, under qemu.
import { spawnSync } from 'node:child_process';
import { kernelSources } from '../../scripts/lib/addon.js';
import { llvmTool, writeAtomically } from '../../scripts/lib/compile.js';
import { type ArmBuild, onArm } from '../../scripts/lib/emulation.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { linkNativeProbe } from '../../scripts/lib/probe.js';
import { run } from '../../scripts/lib/process.js';
import type { SchemeDefinition } from '../../src/core/scheme.js';

const INSTRUCTION_BYTES = 4;
const PLUGIN = fromRoot('build/arm/plugin.so');

interface Instruction {
  readonly text: string;
  readonly inFunction: string;
}

export interface Program {
  readonly command: readonly string[];
  readonly code: ReadonlyMap<number, Instruction>;
}

/** Blocks of code in the order that they ran: an address, then a number of instructions. */
export type Trace = Uint32Array;

export function buildPlugin(): Promise<void> {
  return writeAtomically(PLUGIN, (path) =>
    run('gcc', ['-O2', '-shared', '-fPIC', 'bench/arm/plugin.c', '-o', path]),
  );
}

async function disassemble(path: string): Promise<Map<number, Instruction>> {
  const listing = await run(await llvmTool('llvm-objdump'), ['-d', '--no-show-raw-insn', path]);
  const code = new Map<number, Instruction>();
  let inFunction = '';
  for (const line of listing.split('\n')) {
    inFunction = line.match(/^\w+ <(.+)>:$/)?.[1] ?? inFunction;
    const [, address, text] = line.match(/^ *(\w+):\s+([^<]+)/) ?? [];
    if (address && text) code.set(Number.parseInt(address, 16), { text, inFunction });
  }
  return code;
}

export async function buildProgram(build: ArmBuild, flags: readonly string[]): Promise<Program> {
  const path = await linkNativeProbe(['bench/arm/exchange.c', ...kernelSources()], build, flags);
  return { command: [...onArm(build), '-plugin', PLUGIN, path], code: await disassemble(path) };
}

export function traceExchange({ command }: Program, scheme: SchemeDefinition): Trace {
  const [emulator = '', ...args] = [...command, 'exchange', String(scheme.construction), '0'];
  const input = Uint16Array.from(scheme.parameters);
  const { status, stdout, stderr, error } = spawnSync(emulator, args, {
    input,
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw error ?? new Error(`${scheme.name}: ${stderr.subarray(-200)}`);
  const line = stdout.readInt32LE(0);
  if (line) throw new Error(`${scheme.name} fails the check at bench/arm/exchange.c:${line}.`);
  return new Uint32Array(new Uint8Array(stderr).buffer);
}

/** How many instructions ran in each function, most first. */
export function profile({ code }: Program, trace: Trace): [name: string, count: number][] {
  const counts = new Map<string, number>();
  for (let index = 0; index < trace.length; index += 2) {
    const { inFunction } = code.get(trace[index] as number) as Instruction;
    counts.set(inFunction, (counts.get(inFunction) ?? 0) + (trace[index + 1] as number));
  }
  return [...counts].sort(([, a], [, b]) => b - a);
}

function* executed({ code }: Program, trace: Trace): Generator<Instruction> {
  for (let index = 0; index < trace.length; index += 2) {
    for (let step = 0; step < (trace[index + 1] as number); step++) {
      yield code.get((trace[index] as number) + INSTRUCTION_BYTES * step) as Instruction;
    }
  }
}

/** All that the first call of a function executed, its callees included. Empty if it never ran. */
export function firstCall(program: Program, trace: Trace, name: RegExp): string[] {
  const texts: string[] = [];
  let depth = 0;
  for (const { text, inFunction } of executed(program, trace)) {
    if (texts.length === 0 && !name.test(inFunction)) continue;
    texts.push(text);
    if (/^blr?\b/.test(text)) depth++;
    if (/^ret\b/.test(text) && depth-- === 0) break;
  }
  return texts;
}
