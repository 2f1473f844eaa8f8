// Reads x86-64 shared libraries with binutils.
import { run } from '../../../scripts/lib/process.js';
import { tool } from './native.js';

interface Instruction {
  readonly address: number;
  /** The mnemonic with its prefixes and operands. */
  readonly text: string;
}

async function disassemble(path: string): Promise<Instruction[]> {
  const listing = await run(tool('objdump'), ['-d', '--no-show-raw-insn', path]);
  return Array.from(
    listing.matchAll(/^ +([0-9a-f]+):\t([^<#\n]+)/gm),
    ([, at = '', text = '']) => ({
      address: Number.parseInt(at, 16),
      text: text.trim(),
    }),
  );
}

function matching(instructions: readonly Instruction[], pattern: RegExp): string[] {
  return instructions
    .filter(({ text }) => pattern.test(text))
    .map(({ address, text }) => `${address.toString(16)}: ${text}`);
}

export async function divisions(path: string): Promise<string[]> {
  return matching(await disassemble(path), /div|sqrt|fprem/);
}

export async function imports(path: string): Promise<string[]> {
  const symbols = await run(tool('nm'), ['--dynamic', '--undefined-only', '-j', path]);
  return symbols.split('\n').filter(Boolean);
}

/** Libraries that the loader would bring in, and code that it would run unasked. */
export async function loaderDemands(path: string): Promise<string[]> {
  const headers = await run(tool('objdump'), ['--private-headers', path]);
  return headers.match(/(?<=^ +)(NEEDED|INIT|(PRE)?INIT_ARRAY)\b/gm) ?? [];
}

/** AVX, AES-NI, BMI and POPCNT. `tzcnt` is missing because older processors run it as `bsf`. */
const EXTENSION =
  /^(v|aes|popcnt|lzcnt|andn\s|bextr|bls|bzhi|mulx|pdep|pext\s|rorx|sarx|shlx|shrx|pshufb)/;

/** Instructions beyond plain x86-64 that loading the addon can reach, by any jump or call. */
export async function extensionsOnLoad(path: string): Promise<string[]> {
  const code = await disassemble(path);
  const indexAt = new Map(code.map(({ address }, index) => [address, index]));
  const symbols = await run(tool('nm'), ['--dynamic', '--defined-only', path]);
  const entry = symbols.match(/^(\w+) T napi_register_module_v1$/m)?.[1] ?? '';
  const reached = new Set([indexAt.get(Number.parseInt(entry, 16))]);
  const instructions: Instruction[] = [];
  for (const index of reached) {
    const instruction = index === undefined ? undefined : code[index];
    if (index === undefined || !instruction)
      throw new Error(`Lost the flow of control in ${path}.`);
    instructions.push(instruction);
    const target = instruction.text.match(/^(?:j\w+|call\w*)\s+([0-9a-f]+)$/)?.[1];
    if (target) reached.add(indexAt.get(Number.parseInt(target, 16)));
    if (!/\b(jmp|ret|ud2)/.test(instruction.text)) reached.add(index + 1);
  }
  return matching(instructions, EXTENSION);
}
