import { checkOptions } from '../base/arguments.js';
import { equalBytes } from '../base/bytes.js';
import { requireKem } from '../core/kem.js';
import type { Kem } from '../core/types.js';
import { numberOption } from './options.js';
import { runInSlices, type Watch } from './slices.js';

export interface FailureCount {
  readonly trials: number;
  /** The exchanges in which the two sides got different secrets. */
  readonly failures: number;
}

/** `onProgress` gets the count so far. */
export interface CountOptions extends Watch<FailureCount> {
  readonly trials: number;
}

/** Some keys fail far more often than others, and `analyze` averages over them, so none is reused. */
function exchangeFails(kem: Kem): boolean {
  const { publicKey, secretKey } = kem.generateKeyPair();
  try {
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    return !equalBytes(kem.decapsulate(ciphertext, secretKey), sharedSecret);
  } finally {
    secretKey.destroy();
  }
}

function* exchanges(kem: Kem, trials: number): Generator<FailureCount, FailureCount> {
  let failures = 0;
  for (let done = 1; done <= trials; done++) {
    if (exchangeFails(kem)) failures++;
    yield { trials: done, failures };
  }
  return { trials, failures };
}

/**
 * Runs honest exchanges, each with a fresh key, and counts those that fail.
 *
 * @throws {KemError} `ERR_INVALID_TYPE` or `ERR_INVALID_OPTION` for a bad argument, and `ERR_ABORTED`
 * once the signal aborts.
 */
export async function countFailures(kem: Kem, options: CountOptions): Promise<FailureCount> {
  requireKem(kem);
  checkOptions(options, ['trials', 'signal', 'onProgress']);
  const trials = numberOption(
    'trials',
    options?.trials,
    'a positive integer',
    (value) => Number.isSafeInteger(value) && value > 0,
  );
  return runInSlices(exchanges(kem, trials), options);
}
