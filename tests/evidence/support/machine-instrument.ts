// Rewrites an addon's code so that it hashes every branch and address. Each instruction keeps its
// bytes, unless it names a place relative to itself. The macros are in ../harness/trace_*.s.
import type { Image, Instruction } from './image.js';

export function labelOf(address: number): string {
  return `.L${address.toString(16)}`;
}

function unknown({ address, mnemonic, operands }: Instruction): Error {
  return new Error(`The tracer cannot follow ${mnemonic} ${operands} at ${address.toString(16)}.`);
}

/** `start` is the instruction up to its destination. */
function conditional(start: string, { address, target = 0 }: Instruction): string[] {
  return [
    `${start} 1f`,
    `record_branch ${2 * address}`,
    'goto 2f',
    `1: record_branch ${2 * address + 1}`,
    `goto ${labelOf(target)}`,
    '2:',
  ];
}

/** Addresses or lengths that are not plain operands: in vectors, segments or fixed registers. */
const X64_OPAQUE =
  /gather|scatter|maskmovdq|xlat|^(rep|lock|loop|j[er]cxz|sys|<)|^bt\w* %.*\(|%[c-gs]s:/;
const X64_MEMORY = /(?:-?0x\w+)?\(.*?\)/;

function rewriteX64(instruction: Instruction): string[] {
  const { address, mnemonic, encoding, target } = instruction;
  if (mnemonic.startsWith('nop')) return [];
  if (X64_OPAQUE.test(`${mnemonic} ${instruction.operands}`)) throw unknown(instruction);
  const next = address + encoding.length;
  const operands = instruction.operands.replace(
    /(-?0x\w+)?\(%rip\)/,
    (_, offset = 0) => `image+${next}+${offset}(%rip)`,
  );
  const isRelative = operands.includes('%rip');
  const memory = mnemonic.startsWith('lea') ? undefined : operands.match(X64_MEMORY)?.[0];

  const steps: string[] = [];
  // The stack pointer is recorded where it is set, which spares doing so at each use.
  if (memory && !/\(%r[is]p\)/.test(memory)) steps.push(`record address_hash, leaq ${memory}`);
  // A mask decides which bytes are touched.
  const mask = memory && operands.match(/\{(%k\d)\}/)?.[1];
  if (mask) steps.push(`record address_hash, kmovq ${mask}`);
  if (mnemonic.includes('maskmov')) {
    steps.push(`record address_hash, vmovmskps ${operands.split(', ')[1]}`);
  }

  if (operands.startsWith('*')) return [...steps, `indirect ${mnemonic}, ${operands.slice(1)}`];
  if (target !== undefined) {
    const isPlain = mnemonic === 'jmp' || mnemonic === 'callq';
    return isPlain ? [`${mnemonic} ${labelOf(target)}`] : conditional(mnemonic, instruction);
  }
  const bytes = `.byte ${encoding.map((byte) => `0x${byte}`).join()}`;
  steps.push(isRelative ? `${mnemonic} ${operands}` : bytes);
  if (operands.endsWith('%rsp')) steps.push('record address_hash, movq %rsp');
  return steps;
}

/** Literal loads, system calls, cache operations, and forms that ARMv8.2 without SVE lacks. */
const ARM_OPAQUE = /^(ldr\w* \w+, 0x|svc|sys|dc|ic|cpy|set[gpme]|bl?ra|bc\.|<)|\b[zp]\d+\b/;

function rewriteArm64(instruction: Instruction): string[] {
  const { mnemonic, operands, encoding, target } = instruction;
  if (ARM_OPAQUE.test(`${mnemonic} ${operands}`)) throw unknown(instruction);
  if (mnemonic === 'br' || mnemonic === 'blr') return [`indirect ${mnemonic}, ${operands}`];
  if (target !== undefined) {
    const leading = operands.replace(/0x\w+$/, '');
    const page = `adrp ${leading} image+${target}`;
    if (mnemonic === 'adrp') return [page];
    if (mnemonic === 'adr') return [page, `add ${leading} ${leading} :lo12:image+${target}`];
    if (mnemonic === 'b' || mnemonic === 'bl') return [`${mnemonic} ${labelOf(target)}`];
    return conditional(`${mnemonic} ${leading}`, instruction);
  }
  const record = (register: string) =>
    `record_address ${register[0] === 'w' ? 'w' : 'x'}17, ${register}`;
  const registers = operands.match(/\[(x|sp).*/)?.[0].match(/\b[xw]\d+/g) ?? [];
  const stackPointer = operands.startsWith('sp,') ? [record('sp')] : [];
  return [...registers.map(record), `.inst 0x${encoding[0]}`, ...stackPointer];
}

/** Assembly for the rewritten code. `replaced` gives functions to jump to in place of the image's. */
export function instrumentImage(
  { isArm, code, functions }: Image,
  replaced: ReadonlyMap<number, string>,
): string[] {
  const indexAt = new Map(functions.map(({ address }, index) => [address, index]));
  const rewrite = isArm ? rewriteArm64 : rewriteX64;
  const lines = code.flatMap((instruction) => {
    const { address } = instruction;
    return [
      `${labelOf(address)}:`,
      ...(indexAt.has(address) ? [`record_entry ${indexAt.get(address)}`] : []),
      ...(replaced.has(address) ? [`goto ${replaced.get(address)}`] : rewrite(instruction)),
    ];
  });
  return [
    `.include "tests/evidence/harness/trace_${isArm ? 'arm64' : 'x64'}.s"`,
    '.globl branch_hash, address_hash, functions_entered, functions_entered_end',
    '.data',
    '.balign 8',
    'branch_hash: .quad 0',
    'address_hash: .quad 0',
    `functions_entered: .zero ${functions.length}`,
    'functions_entered_end:',
    '.text',
    ...lines,
    '.balign 4096',
    'landings:',
    ...code.map(({ address }) => `landing ${address}, ${labelOf(address)}`),
  ];
}
