import { KemError } from '../base/errors.js';

/** The error of every reader. Neither argument may quote the input, which could be a secret. */
export function malformed(expected: string, got: string): KemError {
  return new KemError('ERR_INVALID_ENCODING', `Expected ${expected}, got ${got}`);
}
