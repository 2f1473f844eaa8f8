import type { Host, Region, TableHandle } from '../backends/host.js';
import type { OwnedBytes } from '../base/types.js';
import { type Engine, type Generated, Refusal, type Table, type TableUse } from './engine.js';
import type { SchemeDefinition } from './scheme.js';
import type { Encapsulation } from './types.js';

// This enum, the refusals and the layout below mirror native/api/.
export enum Operation {
  Generate,
  PreparePublic,
  PrepareSecret,
  ExportSecret,
  Encapsulate,
  EncapsulatePrepared,
  Decapsulate,
  ExportPublic,
  Precompute,
  GeneratePrecomputed,
  EncapsulatePrecomputed,
  DecapsulatePrecomputed,
  Count,
}

const UNREDUCED = 'must have every coefficient below the modulus, got a larger one';
const SMALL_ORDER = 'must hold an X25519 point of large order, got one of small order';
const OFF_CURVE = 'must hold an uncompressed point on the curve, got other bytes';

/** What each `kem_status` after `KEM_OK` refuses, and why. */
const REFUSALS = [
  ['publicKey', UNREDUCED],
  ['secretKey', UNREDUCED],
  ['secretKey', 'must hold the hash of its public key, got another'],
  ['publicKey', SMALL_ORDER],
  ['ciphertext', SMALL_ORDER],
  ['publicKey', OFF_CURVE],
  ['ciphertext', OFF_CURVE],
  ['coins', 'must hold a scalar of the curve, got none'],
] as const;

/** In the order of their precomputed operations. */
const TABLE_USES: readonly TableUse[] = ['generate', 'encapsulate', 'decapsulate'];

export const PARAMETER_WORDS = 32;
const WORDS_PER_LAYOUT = 8;

/** One `kem_layout`: where an operation's arguments lie in the I/O region. */
type Layout = [
  firstInput: number,
  secondInput: number,
  firstOutput: number,
  secondOutput: number,
  firstOutputBytes: number,
  secondOutputBytes: number,
  end: number,
  tableBytes: number,
];

/** Views of an operation's part of the I/O region, made once because each costs an allocation. */
interface Frame {
  readonly whole: Uint8Array;
  readonly secondInput: number;
  readonly firstOutput: Uint8Array;
  readonly secondOutput: Uint8Array;
}

function readLayout(context: Uint8Array, operation: Operation): Layout {
  const offset = context.byteOffset + 2 * PARAMETER_WORDS + 4 * WORDS_PER_LAYOUT * operation;
  const words = new DataView(context.buffer, offset);
  return Array.from({ length: WORDS_PER_LAYOUT }, (_, i) => words.getUint32(4 * i, true)) as Layout;
}

function frameOf(io: Uint8Array, layout: Layout): Frame {
  const [, secondInput, first, second, firstBytes, secondBytes, end] = layout;
  return {
    whole: io.subarray(0, end),
    secondInput,
    firstOutput: io.subarray(first, first + firstBytes),
    secondOutput: io.subarray(second, second + secondBytes),
  };
}

function refusal(scheme: string, status: number): Refusal {
  const [argument, problem] = REFUSALS[status - 1] as (typeof REFUSALS)[number];
  const code = argument === 'ciphertext' ? 'ERR_INVALID_CIPHERTEXT' : 'ERR_INVALID_KEY';
  return new Refusal(code, scheme, `${argument} ${problem}`);
}

/** What a kernel is told of a scheme. The name is for errors. */
export type KernelRow = Pick<SchemeDefinition, 'name' | 'construction' | 'parameters'>;

/** Runs one scheme's C code: copies inputs in, calls, copies outputs out, and wipes. */
export class KernelEngine implements Engine {
  readonly #name: string;
  readonly host: Host;
  readonly #context: Region;
  readonly #io: Region;
  readonly #layouts: readonly Layout[];
  readonly #frames: Frame[] = [];
  /** Set during a call. It stays set if the call is cut short before it can wipe. */
  #dirty = false;
  /** The zeroed buffer of the last key destroyed. Allocating one costs more than a transform. */
  #spare: Uint8Array | undefined;

  constructor(host: Host, { name, construction, parameters }: KernelRow) {
    const context = host.allocate(host.contextBytes(construction));
    const bytes = context.view();
    const words = new DataView(bytes.buffer, bytes.byteOffset);
    parameters.forEach((word, index) => {
      words.setUint16(2 * index, word, true);
    });
    host.setup(context.handle, construction);

    this.#name = name;
    this.host = host;
    this.#context = context;
    this.#layouts = Array.from({ length: Operation.Count }, (_, op) => readLayout(bytes, op));
    this.#io = host.allocate(Math.max(...this.#layouts.map((layout) => layout[6])));
  }

  /** Gives back the scheme's kernel memory. The engine must not be used again. */
  release(): void {
    this.#context.release();
    this.#io.release();
  }

  #frame(operation: Operation): Frame {
    const known = this.#frames[operation];
    // Growing a module's memory detaches its views, which then have no length.
    if (known?.whole.length) return known;
    const frame = frameOf(this.#io.view(), this.#layouts[operation] as Layout);
    this.#frames[operation] = frame;
    return frame;
  }

  /** Passes the outputs to `read`, which must copy what it wants before they are wiped. */
  #call<Result>(
    operation: Operation,
    read: (frame: Frame) => Result,
    first: Uint8Array,
    second?: Uint8Array,
    table?: Table,
  ): Result {
    // First, since bringing a table in may grow the memory.
    const tableHandle = (table as TableHandle | undefined)?.();
    const frame = this.#frame(operation);
    if (this.#dirty) this.#io.view().fill(0);
    this.#dirty = true;
    try {
      frame.whole.set(first);
      if (second) frame.whole.set(second, frame.secondInput);
      const status = this.host.run(this.#context.handle, this.#io.handle, operation, tableHandle);
      if (status) throw refusal(this.#name, status);
      return read(frame);
    } finally {
      frame.whole.fill(0);
      this.#dirty = false;
    }
  }

  readonly #readKeyPair = ({ firstOutput, secondOutput }: Frame): Generated => {
    const publicKey = new Uint8Array(firstOutput);
    const spare = this.#spare;
    this.#spare = undefined;
    spare?.set(secondOutput);
    return { publicKey, preparedSecret: spare ?? new Uint8Array(secondOutput) };
  };

  generate(seed: Uint8Array, table?: Table): Generated {
    const operation = table ? Operation.GeneratePrecomputed : Operation.Generate;
    return this.#call(operation, this.#readKeyPair, seed, undefined, table);
  }

  preparePublic(publicKey: Uint8Array): Uint8Array {
    return this.#call(Operation.PreparePublic, readFirst, publicKey);
  }

  prepareSecret(secretKey: Uint8Array): Uint8Array {
    return this.#call(Operation.PrepareSecret, readFirst, secretKey);
  }

  exportSecret(preparedSecret: Uint8Array): OwnedBytes {
    return this.#call(Operation.ExportSecret, readFirst, preparedSecret);
  }

  exportPublic(preparedSecret: Uint8Array): OwnedBytes {
    return this.#call(Operation.ExportPublic, readFirst, preparedSecret);
  }

  precompute(publicKey: Uint8Array, use: TableUse): Table | undefined {
    const user = Operation.GeneratePrecomputed + TABLE_USES.indexOf(use);
    const tableBytes = (this.#layouts[user] as Layout)[7];
    if (tableBytes === 0) return undefined;
    const region = this.host.allocate(tableBytes);
    try {
      this.#call(Operation.Precompute, readFirst, publicKey, undefined, () => region.handle);
    } catch (error) {
      region.release();
      throw error;
    }
    return this.host.keepTable(region);
  }

  encapsulate(publicKey: Uint8Array, coins: Uint8Array): Encapsulation {
    return this.#call(Operation.Encapsulate, readEncapsulation, publicKey, coins);
  }

  encapsulatePrepared(preparedPublic: Uint8Array, coins: Uint8Array, table?: Table): Encapsulation {
    const operation = table ? Operation.EncapsulatePrecomputed : Operation.EncapsulatePrepared;
    return this.#call(operation, readEncapsulation, preparedPublic, coins, table);
  }

  decapsulate(ciphertext: Uint8Array, preparedSecret: Uint8Array, table?: Table): OwnedBytes {
    const operation = table ? Operation.DecapsulatePrecomputed : Operation.Decapsulate;
    return this.#call(operation, readFirst, ciphertext, preparedSecret, table);
  }

  discard(preparedSecret: Uint8Array): void {
    this.#spare = preparedSecret.fill(0);
  }
}

function readFirst({ firstOutput }: Frame): OwnedBytes {
  return new Uint8Array(firstOutput);
}

function readEncapsulation({ firstOutput, secondOutput }: Frame): Encapsulation {
  return { ciphertext: new Uint8Array(firstOutput), sharedSecret: new Uint8Array(secondOutput) };
}
