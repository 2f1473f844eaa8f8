import type { Engine } from '../engine.js';
import { KemError } from '../errors.js';
import type { SchemeDefinition } from '../schemes/definition.js';
import type { Backend, Encapsulation, OwnedBytes } from '../types.js';
import type { Host, Region } from './host.js';

// These two enums and the layout below mirror native/kem/kem.h.
enum Operation {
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

const PARAMETER_WORDS = 32;
const WORDS_PER_LAYOUT = 7;

/** Where an operation's inputs and outputs lie in the I/O region. The first input is at 0. */
interface Layout {
  readonly secondInput: number;
  readonly firstStart: number;
  readonly firstEnd: number;
  readonly secondStart: number;
  readonly secondEnd: number;
  readonly end: number;
}

function readLayout(context: Uint8Array, operation: Operation): Layout {
  const offset = context.byteOffset + 2 * PARAMETER_WORDS + 4 * WORDS_PER_LAYOUT * operation;
  const words = new DataView(context.buffer, offset);
  const word = (index: number): number => words.getUint32(4 * index, true);
  return {
    secondInput: word(1),
    firstStart: word(2),
    firstEnd: word(2) + word(4),
    secondStart: word(3),
    secondEnd: word(3) + word(5),
    end: word(6),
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
    this.#io = host.allocate(Math.max(...this.#layouts.map((layout) => layout.end)));
  }

  /** Passes the outputs to `read`, which must copy what it wants before they are wiped. */
  #call<Result>(
    operation: Operation,
    read: (io: Uint8Array<ArrayBuffer>, layout: Layout) => Result,
    first: Uint8Array,
    second?: Uint8Array,
  ): Result {
    const layout = this.#layouts[operation] as Layout;
    const io = this.#io.view();
    try {
      io.set(first);
      if (second) io.set(second, layout.secondInput);
      const status = this.#run(this.#context, this.#io.handle, operation);
      if (status !== Status.Ok) throw refusal(this.#name, status);
      return read(io, layout);
    } finally {
      io.fill(0, 0, layout.end);
    }
  }

  generate(seed: Uint8Array): { publicKey: OwnedBytes; preparedSecret: Uint8Array } {
    return this.#call(Operation.Generate, readKeyPair, seed);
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
    preparedSecret.fill(0);
  }
}

function readFirst(io: Uint8Array<ArrayBuffer>, layout: Layout): OwnedBytes {
  return io.slice(layout.firstStart, layout.firstEnd);
}

function readSecond(io: Uint8Array<ArrayBuffer>, layout: Layout): OwnedBytes {
  return io.slice(layout.secondStart, layout.secondEnd);
}

function readKeyPair(io: Uint8Array<ArrayBuffer>, layout: Layout) {
  return { publicKey: readFirst(io, layout), preparedSecret: readSecond(io, layout) };
}

function readEncapsulation(io: Uint8Array<ArrayBuffer>, layout: Layout): Encapsulation {
  return { ciphertext: readFirst(io, layout), sharedSecret: readSecond(io, layout) };
}
