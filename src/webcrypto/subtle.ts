// Sends each call either to this library or to the platform.
import { describeType } from '../base/errors.js';
import { findAlgorithm, type KemFacts } from './algorithms.js';
import {
  checkUsages,
  createKey,
  type KeyState,
  privateMaterial,
  publicMaterial,
  stateOf,
} from './crypto-key.js';
import {
  decapsulateBits,
  decapsulateKey,
  encapsulateBits,
  encapsulateKey,
} from './encapsulation.js';
import { failingAs, failure } from './errors.js';
import { mistyped, toFormat, toUsages } from './idl.js';
import { exportKey, importKey } from './import-export.js';
import { callPlatform, platformFormat } from './platform.js';
import type { ModernSubtleCrypto } from './types.js';
import { unwrapKey, wrapKey } from './wrapping.js';

/** Does a call, or gives `undefined` to leave it to the platform. It may change `args` for that. */
type Handler = (args: unknown[]) => unknown;

/** For the calls whose argument at `index` is one of our keys. */
function byKey(index: number, handle: (state: KeyState, args: unknown[]) => unknown): Handler {
  return (args) => {
    const key = args[index];
    const state = stateOf(key);
    if (state) return handle(state, args);
    if (describeType(key) !== 'a CryptoKey') throw mistyped('The key', 'a CryptoKey', key);
    args[0] = platformFormat(args[0], (key as CryptoKey).algorithm);
    return undefined;
  };
}

/** For the calls whose argument at `index` is one of our algorithms. */
function byAlgorithm(
  index: number,
  handle: (facts: KemFacts, args: unknown[]) => unknown,
): Handler {
  return (args) => {
    const facts = findAlgorithm(args[index]);
    if (facts) return handle(facts, args);
    args[0] = platformFormat(args[0], args[index]);
    return undefined;
  };
}

async function generateKey(facts: KemFacts, [, extractable, wanted]: unknown[]) {
  const usages = toUsages(wanted);
  checkUsages(usages, 'public', 'private');
  const kem = await facts.load();
  const { publicKey, secretKey } = failingAs('OperationError', () => kem.generateKeyPair());
  return {
    publicKey: createKey({ ...publicMaterial(kem, publicKey), facts, usages, extractable: true }),
    privateKey: createKey({
      ...privateMaterial(kem, secretKey),
      facts,
      usages,
      extractable: !!extractable,
    }),
  };
}

function getPublicKey(state: KeyState, [, wanted]: unknown[]): CryptoKey {
  const { facts, kem, type } = state;
  const usages = toUsages(wanted);
  if (type !== 'private') throw failure('InvalidAccessError', 'getPublicKey takes a private key');
  checkUsages(usages, 'public');
  return createKey({
    ...publicMaterial(kem, state.publicBytes()),
    facts,
    usages,
    extractable: true,
  });
}

/** For the four methods of encapsulation, which an older platform lacks even for its own keys. */
function byKemKey(handle: (state: KeyState, args: unknown[]) => unknown): Handler {
  const ours = byKey(1, handle);
  return (args) => {
    const result = ours(args);
    if (result) return result;
    const facts = findAlgorithm(args[0]);
    const { name } = (args[1] as CryptoKey).algorithm;
    if (!facts || facts.name === name) return undefined;
    throw failure('InvalidAccessError', `The key is for ${name}, not ${facts.name}`);
  };
}

/** For the methods that no KEM has. */
function refuseKem([algorithm]: unknown[]): undefined {
  const facts = findAlgorithm(algorithm);
  if (!facts) return undefined;
  throw failure('NotSupportedError', `${facts.name} can only encapsulate and decapsulate`);
}

function createSubtle(): ModernSubtleCrypto {
  const methods: Record<string, [leastArguments: number, Handler]> = {
    generateKey: [3, byAlgorithm(0, generateKey)],
    importKey: [
      5,
      byAlgorithm(2, (facts, [format, data, , extractable, usages]) =>
        importKey(toFormat(format), data, facts, !!extractable, toUsages(usages)),
      ),
    ],
    exportKey: [2, byKey(1, (state, [format]) => exportKey(toFormat(format), state))],
    getPublicKey: [2, byKey(0, getPublicKey)],
    encapsulateBits: [2, byKemKey(encapsulateBits)],
    decapsulateBits: [3, byKemKey(decapsulateBits)],
    encapsulateKey: [5, byKemKey(encapsulateKey)],
    decapsulateKey: [6, byKemKey(decapsulateKey)],
    wrapKey: [
      4,
      byKey(1, (state, [format, , wrappingKey, algorithm]) =>
        wrapKey(toFormat(format), state, wrappingKey, algorithm),
      ),
    ],
    unwrapKey: [
      7,
      byAlgorithm(4, (facts, args) =>
        unwrapKey(toFormat(args[0]), args.slice(1, 4), facts, !!args[5], toUsages(args[6])),
      ),
    ],
    encrypt: [3, refuseKem],
    decrypt: [3, refuseKem],
    sign: [3, refuseKem],
    verify: [4, refuseKem],
    digest: [2, refuseKem],
    deriveBits: [2, refuseKem],
    deriveKey: [5, refuseKem],
  };
  const entries = Object.entries(methods).map(([name, [least, handle]]) => [
    name,
    async (...args: unknown[]) => {
      if (args.length >= least) return handle(args) ?? callPlatform(name, ...args);
      throw new TypeError(`${name} needs ${least} arguments, got ${args.length}`);
    },
  ]);
  return Object.fromEntries(entries);
}

/**
 * `crypto.subtle` with ML-KEM and its three hybrids, on every platform. Other algorithms, and the
 * platform's own keys, pass to the platform.
 */
export const subtle: ModernSubtleCrypto = /* @__PURE__ */ createSubtle();
