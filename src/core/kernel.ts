// One scheme's C code on one host. The enum, the refusals and the layout here mirror native/api/.
import type { Addressable, Host } from '../backends/host.js';
import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import type { SchemeDefinition } from './scheme.js';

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

/** What each `kem_status` after `KEM_OK` refuses, and why. */
const REFUSALS = [
  'publicKey must have every coefficient below the modulus, got a larger one',
  'secretKey must have every coefficient below the modulus, got a larger one',
  'secretKey must hold the hash of its public key, got another',
  'publicKey must hold an X25519 point of large order, got one of small order',
  'ciphertext must hold an X25519 point of large order, got one of small order',
  'publicKey must hold an uncompressed point on the curve, got other bytes',
  'ciphertext must hold an uncompressed point on the curve, got other bytes',
  'coins must hold a scalar of the curve, got none',
];

export const PARAMETER_WORDS = 32;
const WORDS_PER_LAYOUT = 8;

/** One `kem_layout`: where an operation's arguments lie in the scratch space. */
export type Layout = readonly [
  firstInput: number,
  secondInput: number,
  firstOutput: number,
  secondOutput: number,
  firstOutputBytes: number,
  secondOutputBytes: number,
  end: number,
  tableBytes: number,
];

/** What a kernel is told of a scheme. The name is for errors. */
export type KernelRow = Pick<SchemeDefinition, 'name' | 'construction' | 'parameters'>;

export interface Kernel {
  readonly name: string;
  readonly host: Host;
  readonly context: Addressable;
  readonly layouts: readonly Layout[];
}

/** Copies an operation's outputs before they are wiped. The first of them starts `at` this offset. */
export type Reader<Result> = (io: OwnedBytes, at: number, layout: Layout) => Result;

/** One operation on its inputs, and the way to read its outputs. */
export type Call<Result> = readonly [
  operation: Operation,
  read: Reader<Result>,
  first: Uint8Array,
  second?: Uint8Array | undefined,
  table?: Addressable | undefined,
];

export function setUp(host: Host, { name, construction, parameters }: KernelRow): Kernel {
  const length = host.contextBytes(construction);
  return host.withScratch(length, (context) => {
    const words = new DataView(context.buffer, context.byteOffset);
    parameters.forEach((word, index) => {
      words.setUint16(2 * index, word, true);
    });
    host.setup(context, construction);
    const layouts = Array.from({ length: Operation.Count }, (_, operation) =>
      Array.from({ length: WORDS_PER_LAYOUT }, (_, index) =>
        words.getUint32(2 * PARAMETER_WORDS + 4 * (WORDS_PER_LAYOUT * operation + index), true),
      ),
    ) as unknown as Layout[];
    return { name, host, context: host.keep(context.subarray(0, length)), layouts };
  });
}

export function refusal({ name }: Kernel, status: number): KemError {
  const problem = REFUSALS[status - 1] as string;
  const code = problem.startsWith('ciphertext') ? 'ERR_INVALID_CIPHERTEXT' : 'ERR_INVALID_KEY';
  return new KemError(code, `${name}: ${problem}`);
}

/** Copies the inputs in, so that no kernel reads memory that a caller could change, and calls. */
export function run<Result>(
  kernel: Kernel,
  [operation, read, first, second, table]: Call<Result>,
): Result {
  const { host, context } = kernel;
  const layout = kernel.layouts[operation] as Layout;
  // A table that is still to be made follows the arguments.
  const made = table ? 0 : layout[7];
  const use = (io: OwnedBytes): Result => {
    io.set(first);
    if (second) io.set(second, layout[1]);
    const status = host.run(context, io, operation, made ? io.subarray(layout[6]) : table);
    if (status) throw refusal(kernel, status);
    return read(io, layout[2], layout);
  };
  return host.withScratch(layout[6] + made, use, [context, table]);
}
