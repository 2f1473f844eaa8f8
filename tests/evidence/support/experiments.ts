// The calls that every check makes. Their expected outcomes come from a WebAssembly module.
import { createHash } from 'node:crypto';
import { Operation } from '../../../src/backends/kernel.js';
import { bareX25519 } from '../../../src/families/hybrid.js';
import { isSlow, type Subject } from './subjects.js';
import {
  committedModule,
  HASH_OPERATION,
  loadKernel,
  type Outcome,
  type Pair,
} from './wasm-kernel.js';

export interface Call extends Outcome {
  readonly inputs: Pair;
  /** The public key that the call makes or works with. */
  readonly publicKey: Uint8Array;
}

/** Calls with one status, which an observer must not be able to tell apart. */
export interface Experiment {
  readonly subject: Subject;
  readonly label: string;
  readonly operation: Operation;
  readonly calls: readonly Call[];
}

type Arguments = readonly [publicKey: Uint8Array, first: Uint8Array, second?: Uint8Array];

const NOTHING = new Uint8Array(0);

export function seededBytes(label: string, length: number): Buffer {
  return createHash('shake128', { outputLength: length }).update(label).digest();
}

/** All zeros, all ones, and then random strings. */
function secrets(label: string, count: number, length: number): Uint8Array[] {
  return Array.from({ length: count }, (_, index) =>
    index < 2 ? Buffer.alloc(length, 0xff * index) : seededBytes(`${label} ${index}`, length),
  );
}

export function withFlippedBit(bytes: Uint8Array, position: number): Uint8Array {
  const copy = Buffer.from(bytes);
  return copy.fill(copy.readUInt8(position) ^ 1, position, position + 1);
}

/** Every secret key starts with its secret part, where three bytes of ones exceed any modulus. */
export function withOversizedField(secretKey: Uint8Array, index: number): Uint8Array {
  return Buffer.from(secretKey).fill(0xff, 3 * index, 3 * index + 3);
}

export function experiments(
  subject: Subject,
  module = committedModule(subject, 'simd'),
): Experiment[] {
  const kernel = loadKernel(module, subject);
  const { sizes } = kernel;
  const found: Experiment[] = [];

  function add(label: string, operation: Operation, list: readonly Arguments[]): Call[] {
    const calls = list.map(([publicKey, first, second = NOTHING]): Call => {
      const outcome = kernel.call(operation, [first, second]);
      const key = operation === Operation.Generate ? outcome.outputs[0] : publicKey;
      return { ...outcome, inputs: [first, second], publicKey: key };
    });
    for (const status of new Set(calls.map((call) => call.status))) {
      found.push({
        subject,
        label: `${subject.name}, ${label}${status ? `, refused with status ${status}` : ''}`,
        operation,
        calls: calls.filter((call) => call.status === status),
      });
    }
    return calls;
  }

  const count = isSlow(subject) ? 3 : 8;
  const coins = secrets('coins', count, sizes.coins);
  const seeds = secrets('seed', count, sizes.seed);
  const pairs = add(
    'key generation',
    Operation.Generate,
    seeds.map((seed) => [NOTHING, seed]),
  ).map((call) => call.outputs);

  const exported = add('secret key export', Operation.ExportSecret, pairs);
  // A key that is only a seed has no fields, and an edit would give it another public key.
  const hasFields = sizes.secretKey > sizes.seed;
  add(
    'secret key import',
    Operation.PrepareSecret,
    exported.flatMap(({ publicKey, outputs: [secretKey] }, index): Arguments[] => [
      [publicKey, secretKey],
      [publicKey, hasFields ? withOversizedField(secretKey, index) : secretKey],
    ]),
  );

  const [key] = pairs.at(-1) as Pair;
  const [prepared] = add('public key import', Operation.PreparePublic, [[key, key]]) as [Call];
  add(
    'encapsulation',
    Operation.Encapsulate,
    coins.map((secret) => [key, key, secret]),
  );
  add(
    'encapsulation to an imported key',
    Operation.EncapsulatePrepared,
    coins.map((secret) => [key, prepared.outputs[0], secret]),
  );
  add(
    'decapsulation of valid and invalid ciphertexts',
    Operation.Decapsulate,
    pairs.flatMap(([publicKey, secretKey], index): Arguments[] => {
      const encapsulation = kernel.call(Operation.Encapsulate, [
        publicKey,
        coins[index] ?? NOTHING,
      ]);
      const [valid] = encapsulation.outputs;
      const invalid =
        index % 2
          ? seededBytes(`ciphertext ${index}`, valid.length)
          : withFlippedBit(valid, Math.floor((valid.length * index) / count));
      return [
        [publicKey, valid, secretKey],
        [publicKey, invalid, secretKey],
      ];
    }),
  );

  // Zeros are an X25519 point of small order, and ones are coefficients above the modulus.
  for (const byte of isSlow(subject) ? [0xff] : [0, 0xff]) {
    const extremeKey = Buffer.alloc(sizes.publicKey, byte);
    const extremeCiphertext = Buffer.alloc(sizes.ciphertext, byte);
    add(`import of a public key of ${byte}s`, Operation.PreparePublic, [[extremeKey, extremeKey]]);
    add(
      `encapsulation to a key of ${byte}s`,
      Operation.Encapsulate,
      coins.slice(-2).map((secret) => [extremeKey, extremeKey, secret]),
    );
    add(
      `decapsulation of ${byte}s`,
      Operation.Decapsulate,
      pairs.slice(-2).map(([publicKey, secretKey]) => [publicKey, extremeCiphertext, secretKey]),
    );
  }

  // The generic hybrid also hashes its secrets, in the module that holds its X25519.
  for (const length of subject === bareX25519 ? [32, 33, 34, 35, 1000, 1001, 1002, 1003] : []) {
    const inputs = secrets('input', count, length).map((input): Arguments => [NOTHING, input]);
    add(`hash of ${length} bytes`, HASH_OPERATION, inputs);
  }
  return found;
}

/** Keeps the last calls of each experiment, for checks that learn little from more secrets. */
export function shortened(list: readonly Experiment[], count: number): Experiment[] {
  return list.map((experiment) => ({ ...experiment, calls: experiment.calls.slice(-count) }));
}
