import type { Engine } from '../engine.js';
import { KemError } from '../errors.js';
import type { SchemeDefinition } from '../families/definition.js';
import type { Backend, Encapsulation, OwnedBytes } from '../types.js';
import type { Host, Region } from './host.js';

// These two enums and the layout below mirror native/api/kem.h.
export enum Operation {
  Generate,
  PreparePublic,
  PrepareSecret,
  ExportSecret,
  Encapsulate,
  EncapsulatePrepared,
  Decapsulate,
  Count,
}

enum Status {
  Ok,
  PublicKeyUnreduced,
  SecretKeyUnreduced,
  SecretKeyHashMismatch,
  PublicKeySmallOrder,
  CiphertextSmallOrder,
}

export const PARAMETER_WORDS = 32;
const WORDS_PER_LAYOUT = 7;

/** One `kem_layout`: where an operation's arguments lie in the I/O region. */
type Layout = [
  firstInput: number,
  secondInput: number,
  firstOutput: number,
  secondOutput: number,
  firstOutputBytes: number,
  secondOutputBytes: number,
  end: number,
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

function refusal(scheme: string, status: Status): KemError {
  const unreduced = 'must have every coefficient below the modulus, got a larger one';
  const smallOrder = 'must hold an X25519 point of large order, got one of small order';
  const problem = {
    [Status.PublicKeyUnreduced]: `publicKey ${unreduced}`,
    [Status.SecretKeyUnreduced]: `secretKey ${unreduced}`,
    [Status.SecretKeyHashMismatch]: 'secretKey must hold the hash of its public key, got another',
    [Status.PublicKeySmallOrder]: `publicKey ${smallOrder}`,
    [Status.CiphertextSmallOrder]: `ciphertext ${smallOrder}`,
  }[status as Exclude<Status, Status.Ok>];
  const code =
    status === Status.CiphertextSmallOrder ? 'ERR_INVALID_CIPHERTEXT' : 'ERR_INVALID_KEY';
  return new KemError(code, `${scheme}: ${problem}`);
}

/** Runs one scheme's C code: copies inputs in, calls, copies outputs out, and wipes. */
export class KernelEngine implements Engine {
  readonly backend: Backend;
  readonly #name: string;
  readonly #run: Host['run'];
  readonly #context: unknown;
  readonly #io: Region;
  readonly #layouts: readonly Layout[];
  readonly #frames: Frame[] = [];
  /** The zeroed buffer of the last key destroyed. Allocating one costs more than a transform. */
  #spare: Uint8Array | undefined;

  constructor(
    host: Host,
    {
      name,
      construction,
      parameters,
    }: Pick<SchemeDefinition, 'name' | 'construction' | 'parameters'>,
  ) {
    const context = host.allocate(host.contextBytes(construction));
    const bytes = context.view();
    const words = new DataView(bytes.buffer, bytes.byteOffset);
    parameters.forEach((word, index) => {
      words.setUint16(2 * index, word, true);
    });
    host.setup(context.handle, construction);

    this.backend = host.backend;
    this.#name = name;
    this.#run = host.run;
    this.#context = context.handle;
    this.#layouts = Array.from({ length: Operation.Count }, (_, op) => readLayout(bytes, op));
    this.#io = host.allocate(Math.max(...this.#layouts.map((layout) => layout[6])));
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
  ): Result {
    const frame = this.#frame(operation);
    try {
      frame.whole.set(first);
      if (second) frame.whole.set(second, frame.secondInput);
      const status = this.#run(this.#context, this.#io.handle, operation);
      if (status !== Status.Ok) throw refusal(this.#name, status);
      return read(frame);
    } finally {
      frame.whole.fill(0);
    }
  }

  readonly #readKeyPair = ({ firstOutput, secondOutput }: Frame) => {
    const publicKey = new Uint8Array(firstOutput);
    const spare = this.#spare;
    this.#spare = undefined;
    spare?.set(secondOutput);
    return { publicKey, preparedSecret: spare ?? new Uint8Array(secondOutput) };
  };

  generate(seed: Uint8Array): { publicKey: OwnedBytes; preparedSecret: Uint8Array } {
    return this.#call(Operation.Generate, this.#readKeyPair, seed);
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

  encapsulate(publicKey: Uint8Array, coins: Uint8Array): Encapsulation {
    return this.#call(Operation.Encapsulate, readEncapsulation, publicKey, coins);
  }

  encapsulatePrepared(preparedPublic: Uint8Array, coins: Uint8Array): Encapsulation {
    return this.#call(Operation.EncapsulatePrepared, readEncapsulation, preparedPublic, coins);
  }

  decapsulate(ciphertext: Uint8Array, preparedSecret: Uint8Array): OwnedBytes {
    return this.#call(Operation.Decapsulate, readFirst, ciphertext, preparedSecret);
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
