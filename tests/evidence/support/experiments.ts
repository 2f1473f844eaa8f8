// The calls that every check makes. Their expected outcomes come from a WebAssembly module.
import { Operation } from '../../../src/core/kernel.js';
import { Construction } from '../../../src/families/constructions.js';
import { seededBytes } from '../../support/random.js';
import { isSlow, type Subject } from './subjects.js';
import {
  committedModule,
  loadKernel,
  NOTHING,
  type Outcome,
  type Pair,
  type Request,
} from './wasm-kernel.js';

export interface Call extends Request, Outcome {
  /** The public key that the call makes or works with. */
  readonly publicKey: Uint8Array;
}

/** Calls with one status, which an observer must not be able to tell apart. */
export interface Experiment {
  /** A hash has none. */
  readonly subject?: Subject;
  readonly label: string;
  readonly operation: Operation;
  readonly calls: readonly Call[];
  /** If set, each call is the last job in a batch of this size. */
  readonly batch?: number;
}

type Arguments = readonly [publicKey: Uint8Array, first: Uint8Array, second?: Uint8Array];

const PRECOMPUTED_FORMS = new Map([
  [Operation.EncapsulatePrepared, Operation.EncapsulatePrecomputed],
  [Operation.Decapsulate, Operation.DecapsulatePrecomputed],
]);

/** As scalars of P-256: two that are refused, the least, and one that takes a second try. */
const PATTERNS: ((bytes: Uint8Array) => Uint8Array)[] = [
  (bytes) => bytes.fill(0),
  (bytes) => bytes.fill(0xff),
  (bytes) => bytes.map((_, index) => Number(index % 32 === 31)),
  (bytes) => bytes.fill(0xff, 0, bytes.length / 2),
];

/** Patterns for half of them, and then random strings. */
export function secrets(label: string, count: number, length: number): Uint8Array[] {
  return Array.from({ length: count }, (_, index) => {
    const bytes = seededBytes(`${label} ${index}`, length);
    return (index < count / 2 && PATTERNS[index]?.(bytes)) || bytes;
  });
}

export function withFlippedBit(bytes: Uint8Array, position: number): Uint8Array {
  const copy = Buffer.from(bytes);
  return copy.fill(copy.readUInt8(position) ^ 1, position, position + 1);
}

/** Every secret key starts with its secret part, where three bytes of ones exceed any modulus. */
export function withOversizedField(secretKey: Uint8Array, index: number): Uint8Array {
  return Buffer.from(secretKey).fill(0xff, 3 * index, 3 * index + 3);
}

/** These public keys end with an X25519 point. */
const WITH_X25519 = [Construction.X25519, Construction.XWing, Construction.X25519MlKem768];

/** The point u = 2 has no table of multiples, so a precomputed key falls back to the ladder. */
function onTheTwist({ construction }: Subject, key: Uint8Array): Uint8Array | undefined {
  if (!WITH_X25519.includes(construction)) return undefined;
  const point = key.length - 32;
  return Buffer.from(key)
    .fill(0, point)
    .fill(2, point, point + 1);
}

export function experiments(
  subject: Subject,
  module = committedModule(subject, 'simd'),
): Experiment[] {
  const kernel = loadKernel(module, subject);
  const { sizes } = kernel;
  const found: Experiment[] = [];

  /** Adds nothing if the scheme lacks the operation, and adds its precomputed form too. */
  function add(label: string, operation: Operation, list: readonly Arguments[]): Call[] {
    if (!kernel.offers(operation)) return [];
    const calls = list.map(([publicKey, first, second = NOTHING]): Call => {
      const tableKey = operation > Operation.Precompute ? publicKey : undefined;
      const request: Request = { operation, inputs: [first, second], tableKey };
      const outcome = kernel.call(request);
      const key = operation === Operation.Generate ? outcome.outputs[0] : publicKey;
      return { ...request, ...outcome, publicKey: key };
    });
    for (const status of new Set(calls.map((call) => call.status))) {
      found.push({
        subject,
        label: `${subject.name}, ${label}${status ? `, refused with status ${status}` : ''}`,
        operation,
        calls: calls.filter((call) => call.status === status),
      });
    }
    const precomputed = PRECOMPUTED_FORMS.get(operation);
    if (precomputed) add(`${label}, precomputed`, precomputed, list);
    return calls;
  }

  function encapsulateTo(name: string, key: Uint8Array, coins: readonly Uint8Array[]): void {
    const each = (first: Uint8Array) => coins.map((secret): Arguments => [key, first, secret]);
    add(`encapsulation to ${name}`, Operation.Encapsulate, each(key));
    const [imported] = add(`import of ${name}`, Operation.PreparePublic, [[key, key]]) as [Call];
    if (imported.status) return;
    add(`table of ${name}`, Operation.Precompute, [[key, key]]);
    const label = `encapsulation to ${name}, imported`;
    add(label, Operation.EncapsulatePrepared, each(imported.outputs[0]));
  }

  const count = isSlow(subject) ? 3 : 8;
  const coins = secrets('coins', count, sizes.coins);
  const seeds = secrets('seed', count, sizes.seed);
  const pairs = add(
    'key generation',
    Operation.Generate,
    seeds.map((seed) => [NOTHING, seed]),
  ).map((call) => call.outputs);
  const [key] = pairs.at(-1) as Pair;
  add(
    'key generation, precomputed',
    Operation.GeneratePrecomputed,
    seeds.map((seed) => [key, seed]),
  );

  add('public key export', Operation.ExportPublic, pairs);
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

  encapsulateTo('a key', key, coins);
  add(
    'decapsulation of valid and invalid ciphertexts',
    Operation.Decapsulate,
    pairs.flatMap(([publicKey, secretKey], index): Arguments[] => {
      const inputs = [publicKey, seededBytes(`message ${index}`, sizes.coins)] as const;
      const [valid] = kernel.call({ operation: Operation.Encapsulate, inputs }).outputs;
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
    encapsulateTo(`a key of ${byte}s`, Buffer.alloc(sizes.publicKey, byte), coins.slice(-2));
    const ciphertext = Buffer.alloc(sizes.ciphertext, byte);
    add(
      `decapsulation of ${byte}s`,
      Operation.Decapsulate,
      pairs.slice(-2).map(([publicKey, secretKey]) => [publicKey, ciphertext, secretKey]),
    );
  }

  const twisted = onTheTwist(subject, key);
  if (twisted) encapsulateTo('a key on the twist', twisted, coins);
  return found;
}

/** Keeps the last calls of each experiment, for checks that learn little from more secrets. */
export function shortened(list: readonly Experiment[], count: number): Experiment[] {
  return list.map((experiment) => ({ ...experiment, calls: experiment.calls.slice(-count) }));
}
