// What can be measured of the arm64 kernels without an ARM processor: executed instructions, and
// the cycles that llvm-mca's models give them. Neither is a time.
import { execFileSync } from 'node:child_process';
import { llvmTool } from '../scripts/lib/compile.js';
import type { SchemeDefinition } from '../src/core/scheme.js';
import { allSchemes } from '../src/families/catalog.js';
import { buildPlugin, buildProgram, firstCall, profile, traceExchange } from './arm/trace.js';
import type { Subject } from './lib/subject.js';
import { formatNumber } from './lib/table.js';

const SCHEMES = [
  'ML-KEM-768',
  'X-Wing',
  'NewHope-1024-CCA',
  'NewHope-USENIX',
  'AKCN-E8-1024-Q7681-CCA',
  'FrodoKEM-976-SHAKE',
  'FrodoKEM-976-AES',
];

/** Each is taken from the first call of a function in a scheme's exchange. */
const KERNELS = [
  ['Keccak-f, one state', 'X-Wing', /^keccak_permute$/],
  ['Keccak-f, two states', 'ML-KEM-768', /^keccak_permute_lanes$/],
  ['NTT, n = 256', 'ML-KEM-768', /^ntt_forward/],
  ['NTT, n = 1024', 'NewHope-1024-CCA', /^ntt_forward/],
] as const;
const MODELS = { neon: ['neoverse-n1'], neon_sha3: ['neoverse-n2', 'neoverse-v1', 'neoverse-v2'] };

function schemeNamed(name: string): SchemeDefinition {
  const scheme = allSchemes.find((one) => one.name === name);
  if (!scheme) throw new Error(`No scheme is named ${name}.`);
  return scheme;
}

const buildPrograms = async () => ({
  // Clang turns much of portable.h into NEON by itself, and is left free to.
  portable: await buildProgram('neon', [
    '-U__ARM_NEON',
    '-U__ARM_FEATURE_AES',
    '-fvectorize',
    '-fslp-vectorize',
  ]),
  neon: await buildProgram('neon', []),
  neon_sha3: await buildProgram('neon_sha3', []),
});
type Programs = Awaited<ReturnType<typeof buildPrograms>>;

function countInstructions(
  programs: Programs,
  scheme: SchemeDefinition,
  note?: (text: string) => void,
): string[] {
  const [portable = 0, ...builds] = Object.entries(programs).map(([build, program]) => {
    const counts = profile(program, traceExchange(program, scheme));
    const total = counts.reduce((sum, [, count]) => sum + count, 0);
    const shares = counts
      .slice(0, 8)
      .map(([name, count]) => `${name} ${formatNumber((100 * count) / total)}%`);
    note?.(`${scheme.name}, ${build}: ${shares.join(', ')}`);
    return total;
  });
  const cells = builds.flatMap((count) => [
    formatNumber(count / 1000),
    (count / portable).toFixed(2),
  ]);
  return [scheme.name, formatNumber(portable / 1000), ...cells];
}

/** Branches are left out: llvm-mca follows none, and charges a call 100 cycles. */
function modelCycles(mca: string, instructions: readonly string[], model: string): string {
  const input = instructions
    .filter((text) => !/^(b|bl?r?|b\.\w+|[ct]bn?z|ret)(\s|$)/.test(text))
    .join('\n');
  const args = [
    '-mtriple=aarch64',
    `-mcpu=${model}`,
    '-mattr=+sha3',
    '-iterations=1',
    '-all-views=false',
    '-summary-view',
  ];
  const report = execFileSync(mca, args, { input, encoding: 'utf8' });
  return report.match(/^Total Cycles: +(\d+)/m)?.[1] ?? '';
}

function modelKernel(
  programs: Programs,
  mca: string,
  [label, scheme, name]: (typeof KERNELS)[number],
): string[] {
  const cells = Object.entries(MODELS).flatMap(([build, models]) => {
    const program = programs[build as keyof typeof MODELS];
    const call = firstCall(program, traceExchange(program, schemeNamed(scheme)), name);
    if (call.length === 0) throw new Error(`${scheme} calls no function like ${name}.`);
    return [String(call.length), ...models.map((model) => modelCycles(mca, call, model))];
  });
  return [label, ...cells];
}

export default {
  summary: '[profile] [scheme]...  instructions of the arm64 kernels, counted under qemu',
  async run({ words, show, note }) {
    const names = words.filter((word) => word !== 'profile');
    const schemes = (names.length ? names : SCHEMES).map(schemeNamed);
    await buildPlugin();
    const [programs, mca] = [await buildPrograms(), await llvmTool('llvm-mca')];
    const profiled = words.includes('profile') ? note : undefined;
    show([
      ['Thousands of instructions', 'portable', 'neon', 'ratio', 'neon_sha3', 'ratio'],
      ...schemes.map((scheme) => countInstructions(programs, scheme, profiled)),
    ]);
    show([
      ["Instructions, then llvm-mca's cycles", ...Object.entries(MODELS).flat(2)],
      ...KERNELS.map((kernel) => modelKernel(programs, mca, kernel)),
    ]);
  },
} satisfies Subject;
