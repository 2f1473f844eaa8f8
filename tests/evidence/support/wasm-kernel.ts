// The C interface of native/api/kem.h on a WebAssembly module, with nothing wrapped around it.
import { readFileSync } from 'node:fs';
import { MODULES } from '../../../scripts/lib/c-sources.js';
import type { WasmVariant } from '../../../scripts/lib/compile.js';
import { allowRelaxedSimd } from '../../../scripts/lib/relaxed-simd.js';
import { modulePath, variantsOf } from '../../../scripts/lib/wasm-modules.js';
import { align } from '../../../src/backends/host.js';
import { Operation } from '../../../src/core/kernel.js';
import { encodeRow, PARAMETER_BYTES, type Subject } from './subjects.js';

/** Stands for `kem_hash`, as in ../harness/harness.h. */
export const HASH_OPERATION = Operation.Count;
export const NOTHING = new Uint8Array(0);

export type Pair = readonly [Uint8Array, Uint8Array];

export interface Request {
  readonly operation: Operation;
  readonly inputs: Pair;
  /** The public key whose table the operation reads. */
  readonly tableKey?: Uint8Array;
  readonly hash?: { readonly name: number; readonly outputLength: number };
}

export interface Outcome {
  readonly status: number;
  readonly outputs: Pair;
}

interface Exports {
  memory: WebAssembly.Memory;
  heap_start(): number;
  context_bytes(construction: number): number;
  setup(context: number, construction: number): void;
  run(context: number, io: number, operation: number, table: number): number;
  hash(io: number, name: number, inputLength: number, outputLength: number): void;
}

/** The fields of `kem_layout` and `kem_sizes`, in order. */
const LAYOUT = [
  'in0',
  'in1',
  'out0',
  'out1',
  'out0Bytes',
  'out1Bytes',
  'end',
  'tableBytes',
] as const;
const SIZES = [
  'seed',
  'coins',
  'publicKey',
  'secretKey',
  'ciphertext',
  'sharedSecret',
  'preparedPublic',
  'preparedSecret',
  'stack',
  'table',
] as const;

/** Where a context states the size of a table. */
export const TABLE_BYTES_AT =
  PARAMETER_BYTES + 4 * (LAYOUT.length * Operation.Precompute + LAYOUT.indexOf('tableBytes'));

/** Where it names its construction. */
export const CONSTRUCTION_AT =
  PARAMETER_BYTES + 4 * (LAYOUT.length * Operation.Count + SIZES.length);

const PAGE_BYTES = 65536;
/** Room for the context and the I/O region. */
const HEAP_PAGES = 16;

export class WasmKernel {
  readonly memory: Buffer;
  readonly sizes: Record<(typeof SIZES)[number], number>;
  readonly #exports: Exports;
  readonly #context: number;
  readonly #sizesAt: number;
  readonly #io: number;
  readonly #table: number;
  #tableKey: Uint8Array | undefined;

  /** With no subject, it can only hash. */
  constructor(instance: WebAssembly.Instance, subject?: Subject) {
    const exports = instance.exports as unknown as Exports;
    exports.memory.grow(HEAP_PAGES);
    this.memory = Buffer.from(exports.memory.buffer);
    this.#exports = exports;
    this.#context = this.#io = align(exports.heap_start());
    this.#sizesAt = this.#layoutAt(Operation.Count);
    if (subject) {
      this.#io += align(exports.context_bytes(subject.construction));
      this.memory.set(encodeRow(subject).subarray(0, PARAMETER_BYTES), this.#context);
      exports.setup(this.#context, subject.construction);
    }
    this.sizes = this.#readStruct(SIZES, this.#sizesAt);
    this.#table = PAGE_BYTES * exports.memory.grow(Math.ceil(this.sizes.table / PAGE_BYTES));
    this.memory = Buffer.from(exports.memory.buffer);
  }

  #layoutAt(operation: Operation): number {
    return this.#context + PARAMETER_BYTES + 4 * LAYOUT.length * operation;
  }

  #readStruct<Field extends string>(fields: readonly Field[], at: number): Record<Field, number> {
    const entries = fields.map((field, index) => [field, this.memory.readUInt32LE(at + 4 * index)]);
    return Object.fromEntries(entries);
  }

  offers(operation: Operation): boolean {
    return this.#readStruct(LAYOUT, this.#layoutAt(operation)).end > 0;
  }

  /** From now on, calls leave their stack as they used it. */
  stopWipingStack(): void {
    this.memory.writeUInt32LE(0, this.#sizesAt + 4 * SIZES.indexOf('stack'));
  }

  /** Makes the table that a request reads, unless it is there. `call` does this too. */
  prepareFor({ tableKey }: Request): void {
    if (!tableKey || tableKey === this.#tableKey) return;
    this.call({ operation: Operation.Precompute, inputs: [tableKey, NOTHING] });
  }

  /** The output is all that the call may have written. */
  #hash(input: Uint8Array, { name, outputLength }: NonNullable<Request['hash']>): Outcome {
    const io = this.memory.subarray(this.#io, this.#io + Math.max(input.length, outputLength));
    io.fill(0).set(input);
    this.#exports.hash(this.#io, name, input.length, outputLength);
    return { status: 0, outputs: [Buffer.from(io), NOTHING] };
  }

  call(request: Request): Outcome {
    const { operation, inputs, hash } = request;
    if (hash) return this.#hash(inputs[0], hash);
    this.prepareFor(request);
    if (operation === Operation.Precompute) {
      this.memory.fill(0, this.#table);
      this.#tableKey = inputs[0];
    }
    const layout = this.#readStruct(LAYOUT, this.#layoutAt(operation));
    const io = this.memory.subarray(this.#io, this.#io + layout.end).fill(0);
    io.set(inputs[0], layout.in0);
    io.set(inputs[1], layout.in1);
    const status = this.#exports.run(this.#context, this.#io, operation, this.#table);
    const copy = (start: number, length: number) => Buffer.copyBytesFrom(io, start, length);
    return {
      status,
      outputs: [copy(layout.out0, layout.out0Bytes), copy(layout.out1, layout.out1Bytes)],
    };
  }
}

allowRelaxedSimd();
const compiled = new Map<string, WebAssembly.Module>();

function instantiate(path: string): WebAssembly.Instance {
  const module = compiled.get(path) ?? new WebAssembly.Module(readFileSync(path));
  compiled.set(path, module);
  return new WebAssembly.Instance(module);
}

export function loadKernel(path: string, subject?: Subject): WasmKernel {
  return new WasmKernel(instantiate(path), subject);
}

/** A family that has no relaxed module runs its strict one everywhere. */
export function committedPath(family: string, variant: WasmVariant): string {
  return modulePath(family, variantsOf(family).includes(variant) ? variant : 'simd');
}

/** The path of the committed module that holds a scheme. */
export function committedModule({ name, construction }: Subject, variant: WasmVariant): string {
  const path = MODULES.map((family) => committedPath(family, variant)).find((candidate) =>
    (instantiate(candidate).exports as unknown as Exports).context_bytes(construction),
  );
  if (!path) throw new Error(`No module in wasm/ holds ${name}.`);
  return path;
}
