// The draft's four methods of key encapsulation.

import type { OwnedBytes } from '../base/types.js';
import type { Encapsulation } from '../core/types.js';
import { findAlgorithm } from './algorithms.js';
import type { KeyState } from './crypto-key.js';
import { failingAs, failure, rethrow } from './errors.js';
import { copyAlgorithm, nameOf, toBytes, toUsages } from './idl.js';
import { importSharedKey, sharedKeyObjection } from './shared-key.js';
import type { EncapsulatedBits, EncapsulatedKey, KemKeyUsage } from './types.js';

/** A key has only the usages of its type, so one that passes is of the right type. */
function checkUse<Type extends KeyState['type']>(
  state: KeyState,
  usage: KemKeyUsage,
  algorithm: unknown,
  sharedObjection?: Error,
): asserts state is KeyState & { type: Type } {
  const facts = findAlgorithm(algorithm);
  if (!facts) throw failure('NotSupportedError', `${nameOf(algorithm)} has no ${usage}`);
  // A DataError belongs to the import, which comes last.
  if (sharedObjection && sharedObjection.name !== 'DataError') throw sharedObjection;
  if (facts.name !== state.facts.name) {
    throw failure('InvalidAccessError', `The key is for ${state.facts.name}, not ${facts.name}`);
  }
  if (!state.usages.includes(usage)) {
    throw failure('InvalidAccessError', `This ${state.type} key lacks the usage ${usage}`);
  }
  if (sharedObjection) throw sharedObjection;
}

const failed = (error: unknown): never => rethrow('OperationError', error);

function encapsulate(state: KeyState & { type: 'public' }): Promise<Encapsulation> {
  return state.kem.encapsulateAsync(failingAs('OperationError', state.key)).catch(failed);
}

function decapsulate(
  state: KeyState & { type: 'private' },
  ciphertext: Uint8Array,
): Promise<OwnedBytes> {
  return state.kem.decapsulateAsync(ciphertext, state.key()).catch(failed);
}

export async function encapsulateBits(
  state: KeyState,
  [algorithm]: unknown[],
): Promise<EncapsulatedBits> {
  checkUse<'public'>(state, 'encapsulateBits', algorithm);
  const { sharedSecret, ciphertext } = await encapsulate(state);
  return { sharedKey: sharedSecret.buffer, ciphertext: ciphertext.buffer };
}

export async function decapsulateBits(
  state: KeyState,
  [algorithm, , input]: unknown[],
): Promise<ArrayBuffer> {
  const ciphertext = toBytes(input, 'ciphertext');
  checkUse<'private'>(state, 'decapsulateBits', algorithm);
  return (await decapsulate(state, ciphertext)).buffer;
}

export async function encapsulateKey(
  state: KeyState,
  [algorithm, , sharedAlgorithm, extractable, wanted]: unknown[],
): Promise<EncapsulatedKey> {
  const usages = toUsages(wanted);
  const shared = copyAlgorithm(sharedAlgorithm);
  checkUse<'public'>(state, 'encapsulateKey', algorithm, sharedKeyObjection(shared));
  const { sharedSecret, ciphertext } = await encapsulate(state);
  const sharedKey = await importSharedKey(sharedSecret, shared, extractable, usages);
  return { sharedKey, ciphertext: ciphertext.buffer };
}

export async function decapsulateKey(
  state: KeyState,
  [algorithm, , input, sharedAlgorithm, extractable, wanted]: unknown[],
): Promise<CryptoKey> {
  const usages = toUsages(wanted);
  const shared = copyAlgorithm(sharedAlgorithm);
  const ciphertext = toBytes(input, 'ciphertext');
  checkUse<'private'>(state, 'decapsulateKey', algorithm, sharedKeyObjection(shared));
  return importSharedKey(await decapsulate(state, ciphertext), shared, extractable, usages);
}
