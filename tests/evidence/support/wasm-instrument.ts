// Rewrites a WebAssembly module so that it hashes every value that could affect its timing.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from '../../../scripts/lib/process.js';
import { EMSCRIPTEN, ensureTool } from '../../../scripts/lib/toolchain.js';

/** Each is exported as a 64-bit global that holds the hash so far. */
export const TRACES = ['branch', 'select', 'address', 'length', 'callee', 'division'] as const;
export type Trace = (typeof TRACES)[number];

type Expression = [string, ...(string | Expression)[]];

const FEATURES = ['simd', 'relaxed-simd', 'bulk-memory', 'sign-ext', 'mutable-globals'].map(
  (feature) => `--enable-${feature}`,
);

/** Whatever is neither here nor in `observed` stops the check, rather than escaping it. */
const HARMLESS =
  /^(block|loop|then|else|br|return|call|drop|nop|unreachable|type|param|result|local|(local|global)\.(get|set|tee)|(i32|i64|v128|i8x16|i16x8|i32x4|i64x2)\.(?!atomic|trunc|reinterpret)\w+)$/;

/** The only arithmetic on doubles that may appear. Its time is fixed, except on subnormals. */
const ON_DOUBLES = /^f64x2\.(add|sub|relaxed_fma)$/;

/** Passes a vector on, and counts it in `$subnormal` if a lane has no exponent but is not zero. */
const WATCH_DOUBLES = `(global $subnormal (mut i32) (i32.const 0)) (export "subnormal" (global $subnormal))
  (func $watch (param $v v128) (result v128)
    (global.set $subnormal (i32.add (global.get $subnormal) (v128.any_true (v128.and
      (i64x2.eq (v128.and (local.get $v) (i64x2.splat (i64.const 0x7ff0000000000000)))
        (i64x2.splat (i64.const 0)))
      (i64x2.shl (local.get $v) (i32.const 1))))))
    (local.get $v))`;

const SIGNATURE = /^(type|param|result)$/;

export const WASM_DIVISION = /\b[if]\d+(x\d)?\.(div|rem|sqrt)\w*/;

/** The traces that an instruction's operands go to. Negative positions count from the last. */
function observed(instruction: string): [position: number, trace: Trace][] {
  if (instruction === 'if') return [[0, 'branch']];
  if (instruction === 'br_if' || instruction === 'br_table') return [[-1, 'branch']];
  if (instruction === 'select') return [[-1, 'select']];
  if (instruction === 'call_indirect') return [[-1, 'callee']];
  if (/^\w+\.(load|store)/.test(instruction)) return [[0, 'address']];
  if (instruction === 'memory.fill' || instruction === 'memory.copy') {
    const addresses = instruction === 'memory.fill' ? [0] : [0, 1];
    return [...addresses.map((at): [number, Trace] => [at, 'address']), [2, 'length']];
  }
  if (/^i(32|64)\.(div|rem)_/.test(instruction)) return [0, 1].map((at) => [at, 'division']);
  if (HARMLESS.test(instruction)) return [];
  throw new Error(`The instrumenter does not know the instruction ${instruction}.`);
}

function parse(text: string): Expression {
  const open: (string | Expression)[][] = [[]];
  for (const [token] of text.matchAll(/;;.*|\(;.*?;\)|"[^"\\]*(?:\\.[^"\\]*)*"|[()]|[^\s()]+/g)) {
    if (token.startsWith(';;') || token.startsWith('(;')) continue;
    if (token === '(') {
      open.push([]);
    } else {
      const finished = token === ')' ? (open.pop() as Expression) : token;
      open.at(-1)?.push(finished);
    }
  }
  return open[0]?.[0] as Expression;
}

function print(item: string | Expression): string {
  return typeof item === 'string' ? item : `(${item.map(print).join(' ')})\n`;
}

function isList(item: string | Expression): item is Expression {
  return typeof item !== 'string';
}

/** Gives the operand's value, after mixing it into the trace. */
function recorded(operand: Expression, trace: Trace, type: string): Expression {
  const value = `(local.get $${type})`;
  const widened = type === 'i32' ? `(i64.extend_i32_u ${value})` : value;
  const sum = `(i64.add (i64.rotl (global.get $${trace}) (i64.const 29)) ${widened})`;
  const mix = `(global.set $${trace} (i64.mul ${sum} (i64.const 0x5851f42d4c957f2d)))`;
  return ['block', `(result ${type})`, ['local.set', `$${type}`, operand], mix, value];
}

function traceOperands(expression: Expression): void {
  const [instruction] = expression;
  const operands = expression.filter(isList).filter(([head]) => !SIGNATURE.test(head));
  operands.forEach(traceOperands);
  if (ON_DOUBLES.test(instruction)) {
    const inputs = operands.map((operand): Expression => ['call', '$watch', operand]);
    expression.splice(0, expression.length, 'call', '$watch', [instruction, ...inputs]);
    return;
  }
  for (const [position, trace] of observed(instruction)) {
    const operand = operands.at(position) as Expression;
    const type = trace === 'division' ? instruction.slice(0, 3) : 'i32';
    expression[expression.indexOf(operand)] = recorded(operand, trace, type);
  }
}

function traceFunction(func: Expression): void {
  func.filter(isList).forEach(traceOperands);
  const signatureEnd = func.findLastIndex((item) => isList(item) && SIGNATURE.test(item[0]));
  func.splice(Math.max(signatureEnd + 1, 2), 0, '(local $i32 i32) (local $i64 i64)');
}

async function binaryen(tool: 'wasm-dis' | 'wasm-as', args: readonly string[]): Promise<string> {
  return run(join(dirname(await ensureTool(EMSCRIPTEN)), tool), [...FEATURES, ...args]);
}

export function disassembleWasm(path: string): Promise<string> {
  return binaryen('wasm-dis', [path]);
}

async function assemble(text: string): Promise<WebAssembly.Module> {
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-'));
  try {
    const [source, binary] = [join(folder, 'module.wat'), join(folder, 'module.wasm')];
    writeFileSync(source, text);
    await binaryen('wasm-as', [source, '-o', binary]);
    return new WebAssembly.Module(readFileSync(binary));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The result imports `check.declassify`, which takes the place of the module's own. */
export async function instrument(path: string): Promise<WebAssembly.Module> {
  const fields = parse(await disassembleWasm(path)).filter(isList);
  const exported = fields.find(([head, name]) => head === 'export' && name === '"declassify"');
  const declassify = exported?.[2]?.[1];
  if (!declassify) throw new Error(`${path} does not export declassify.`);

  const kept = fields.filter(([head, name]) => head !== 'func' || name !== declassify);
  kept.filter(([head]) => head === 'func').forEach(traceFunction);
  const globals = TRACES.map(
    (trace) => `(global $${trace} (mut i64) (i64.const 0)) (export "${trace}" (global $${trace}))`,
  );
  return assemble(`(module (import "check" "declassify" (func ${declassify} (param i32 i32)))
    ${globals.join('\n')} ${WATCH_DOUBLES} ${kept.map(print).join('')})`);
}
