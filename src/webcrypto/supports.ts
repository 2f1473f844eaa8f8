import { findAlgorithm } from './algorithms.js';
import { KEM_USAGES } from './idl.js';
import { platformSupports } from './platform.js';
import { sharedKeyObjection } from './shared-key.js';
import type { AlgorithmParameters } from './types.js';
import { canWrap } from './wrapping.js';

/**
 * The draft's `SubtleCrypto.supports`. A question that names none of the six KEMs goes to the
 * platform's own, and the answer is false if it has none.
 */
export function supports(
  operation: string,
  algorithm: AlgorithmParameters,
  lengthOrAlgorithm?: number | AlgorithmParameters | null,
): boolean {
  const second = typeof (lengthOrAlgorithm ?? 0) === 'number' ? undefined : lengthOrAlgorithm;
  try {
    if (findAlgorithm(algorithm)) {
      const sharesKey = operation === 'encapsulateKey' || operation === 'decapsulateKey';
      if (sharesKey && second !== undefined) return !sharedKeyObjection(second);
      const management = ['generateKey', 'importKey', 'exportKey', 'getPublicKey'];
      return [...management, ...KEM_USAGES.public, ...KEM_USAGES.private].includes(operation);
    }
    const wraps = operation === 'wrapKey' || operation === 'unwrapKey';
    if (wraps && findAlgorithm(second)) return canWrap(operation, algorithm);
    return platformSupports(operation, algorithm, lengthOrAlgorithm ?? null) ?? false;
  } catch {
    return false; // an algorithm without a name
  }
}
