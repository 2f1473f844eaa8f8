// The draft's four methods of key encapsulation.

import type { OwnedBytes } from '../base/types.js';
import type { Encapsulation } from '../core/types.js';
import { findAlgorithm } from './algorithms.js';
import type { KeyState } from './crypto-key.js';
import { failingAs, failure } from './errors.js';
import { nameOf, toBytes, toUsages } from './idl.js';
import { importSharedKey, sharedKeyObjection } from './platform.js';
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

function encapsulate(state: KeyState & { type: 'public' }): Encapsulation {
  return failingAs('OperationError', () => state.kem.encapsulate(state.key()));
}

function decapsulate(state: KeyState & { type: 'private' }, ciphertext: Uint8Array): OwnedBytes {
  return failingAs('OperationError', () => state.kem.decapsulate(ciphertext, state.key()));
}

export function encapsulateBits(state: KeyState, [algorithm]: unknown[]): EncapsulatedBits {
  checkUse<'public'>(state, 'encapsulateBits', algorithm);
  const { sharedSecret, ciphertext } = encapsulate(state);
  return { sharedKey: sharedSecret.buffer, ciphertext: ciphertext.buffer };
}

export function decapsulateBits(state: KeyState, [algorithm, , input]: unknown[]): ArrayBuffer {
  const ciphertext = toBytes(input, 'ciphertext');
  checkUse<'private'>(state, 'decapsulateBits', algorithm);
  return decapsulate(state, ciphertext).buffer;
}

export async function encapsulateKey(
  state: KeyState,
  [algorithm, , shared, extractable, wanted]: unknown[],
): Promise<EncapsulatedKey> {
  const usages = toUsages(wanted);
  checkUse<'public'>(state, 'encapsulateKey', algorithm, sharedKeyObjection(shared));
  const { sharedSecret, ciphertext } = encapsulate(state);
  const sharedKey = await importSharedKey(sharedSecret, shared, extractable, usages);
  return { sharedKey, ciphertext: ciphertext.buffer };
}

export function decapsulateKey(
  state: KeyState,
  [algorithm, , input, shared, extractable, wanted]: unknown[],
): Promise<CryptoKey> {
  const usages = toUsages(wanted);
  const ciphertext = toBytes(input, 'ciphertext');
  checkUse<'private'>(state, 'decapsulateKey', algorithm, sharedKeyObjection(shared));
  return importSharedKey(decapsulate(state, ciphertext), shared, extractable, usages);
}
