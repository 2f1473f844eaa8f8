// Scans an addon for what it must not hold.
import { type Image, type Instruction, llvm } from './image.js';

function matching(instructions: readonly Instruction[], pattern: RegExp): string[] {
  return instructions
    .map(({ address, mnemonic, operands }) => `${mnemonic} ${operands} at ${address.toString(16)}`)
    .filter((text) => pattern.test(text));
}

export function divisions({ code }: Image): string[] {
  return matching(code, /^\w*(div|sqrt|fprem)/);
}

export async function imports({ path, isWindows }: Image): Promise<string[]> {
  if (isWindows) {
    return (await llvm('readobj', '--coff-imports', path)).match(/(?<=Symbol: )\w+/g) ?? [];
  }
  return (await llvm('nm', '--dynamic', '--undefined-only', '-j', path)).match(/\S+/g) ?? [];
}

/** In ELF and in PE: libraries that the loader would bring in, and code that it would run unasked. */
const LOADER_DEMAND =
  /(?<=^ +)(NEEDED|INIT|(PRE)?INIT_ARRAY)\b|^AddressOfEntryPoint(?=\s+0*[1-9a-f])|^TLS directory/gm;

export async function loaderDemands({ path }: Image): Promise<string[]> {
  return (await llvm('objdump', '--private-headers', path)).match(LOADER_DEMAND) ?? [];
}

/** AVX, AES-NI, BMI and POPCNT. `tzcnt` is missing because older processors run it as `bsf`. */
const X64_EXTENSION =
  /^(v|k|aes|popcnt|lzcnt|andn[lq]|bextr|bls|bzhi|mulx|pdep|pext[lq]|rorx|sarx|shlx|shrx|pshufb)/;
/** AES, SHA-2, SHA-3 and the rounding multiplications of ARMv8.1. */
const ARM_EXTENSION = /^(aes|sha|pmull|eor3|rax1|xar|bcax|sqrdml)/;

/** Optional instructions that loading the addon can reach, by any direct jump or call. */
export function extensionsOnLoad({ code, functions, isArm, path }: Image): string[] {
  const indexAt = new Map(code.map(({ address }, index) => [address, index]));
  const entry = functions.find(({ name }) => name === 'napi_register_module_v1');
  const reached = new Set([entry && indexAt.get(entry.address)]);
  const instructions: Instruction[] = [];
  for (const index of reached) {
    const instruction = code[index ?? -1];
    if (index === undefined || !instruction)
      throw new Error(`Lost the flow of control in ${path}.`);
    instructions.push(instruction);
    const { mnemonic, target } = instruction;
    if (target !== undefined && !mnemonic.startsWith('adr')) reached.add(indexAt.get(target));
    if (!/^(jmpq?|retq?|ud2|int3|b|br|brk)$/.test(mnemonic)) reached.add(index + 1);
  }
  return matching(instructions, isArm ? ARM_EXTENSION : X64_EXTENSION);
}
