// The C interface of native/api/kem.h on a WebAssembly module, with nothing wrapped around it.
import { readFileSync } from 'node:fs';
import { MODULES } from '../../../scripts/lib/c-sources.js';
import type { WasmVariant } from '../../../scripts/lib/compile.js';
import { modulePath } from '../../../scripts/lib/wasm-modules.js';
import { align } from '../../../src/backends/host.js';
import { Operation } from '../../../src/backends/kernel.js';
import { encodeRow, PARAMETER_BYTES, type Subject } from './subjects.js';

/** Stands for `kem_hash`, as in ../harness/replay.h. */
export const HASH_OPERATION = Operation.Count;

export type Pair = readonly [Uint8Array, Uint8Array];

export interface Outcome {
  readonly status: number;
  readonly outputs: Pair;
}

interface Exports {
  memory: WebAssembly.Memory;
  heap_start(): number;
  context_bytes(construction: number): number;
  setup(context: number, construction: number): void;
  run(context: number, io: number, operation: number): number;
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

const HEAP_PAGES = 8;
const HASHES = 4;
const DIGEST_BYTES = 32;

export class WasmKernel {
  readonly memory: Buffer;
  readonly sizes: Record<(typeof SIZES)[number], number>;
  readonly #exports: Exports;
  readonly #context: number;
  readonly #sizesAt: number;
  readonly #io: number;

  constructor(instance: WebAssembly.Instance, subject: Subject) {
    const exports = instance.exports as unknown as Exports;
    exports.memory.grow(HEAP_PAGES);
    this.memory = Buffer.from(exports.memory.buffer);
    this.#exports = exports;
    this.#context = align(exports.heap_start());
    this.#io = align(this.#context + exports.context_bytes(subject.construction));
    this.#sizesAt = this.#layoutAt(Operation.Count);
    this.memory.set(encodeRow(subject).subarray(0, PARAMETER_BYTES), this.#context);
    exports.setup(this.#context, subject.construction);
    this.sizes = this.#readStruct(SIZES, this.#sizesAt);
  }

  #layoutAt(operation: Operation): number {
    return this.#context + PARAMETER_BYTES + 4 * LAYOUT.length * operation;
  }

  #readStruct<Field extends string>(fields: readonly Field[], at: number): Record<Field, number> {
    const entries = fields.map((field, index) => [field, this.memory.readUInt32LE(at + 4 * index)]);
    return Object.fromEntries(entries);
  }

  /** From now on, calls leave their stack as they used it. */
  stopWipingStack(): void {
    this.memory.writeUInt32LE(0, this.#sizesAt + 4 * SIZES.indexOf('stack'));
  }

  #hash(input: Uint8Array): Outcome {
    this.memory.set(input, this.#io);
    this.#exports.hash(this.#io, input.length % HASHES, input.length, DIGEST_BYTES);
    const digest = Buffer.copyBytesFrom(this.memory, this.#io, DIGEST_BYTES);
    return { status: 0, outputs: [digest, Buffer.alloc(0)] };
  }

  call(operation: Operation, inputs: Pair): Outcome {
    if (operation === HASH_OPERATION) return this.#hash(inputs[0]);
    const layout = this.#readStruct(LAYOUT, this.#layoutAt(operation));
    const io = this.memory.subarray(this.#io, this.#io + layout.end).fill(0);
    io.set(inputs[0], layout.in0);
    io.set(inputs[1], layout.in1);
    const status = this.#exports.run(this.#context, this.#io, operation);
    const copy = (start: number, length: number) => Buffer.copyBytesFrom(io, start, length);
    return {
      status,
      outputs: [copy(layout.out0, layout.out0Bytes), copy(layout.out1, layout.out1Bytes)],
    };
  }
}

const compiled = new Map<string, WebAssembly.Module>();

function instantiate(path: string): WebAssembly.Instance {
  const module = compiled.get(path) ?? new WebAssembly.Module(readFileSync(path));
  compiled.set(path, module);
  return new WebAssembly.Instance(module);
}

export function loadKernel(path: string, subject: Subject): WasmKernel {
  return new WasmKernel(instantiate(path), subject);
}

/** The path of the committed module that holds a scheme. */
export function committedModule({ name, construction }: Subject, variant: WasmVariant): string {
  const path = MODULES.map((family) => modulePath(family, variant)).find((candidate) =>
    (instantiate(candidate).exports as unknown as Exports).context_bytes(construction),
  );
  if (!path) throw new Error(`No module in wasm/ holds ${name}.`);
  return path;
}
