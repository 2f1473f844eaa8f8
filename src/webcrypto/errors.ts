import { KemError } from '../base/errors.js';

type ErrorName =
  | 'DataError'
  | 'InvalidAccessError'
  | 'NotSupportedError'
  | 'OperationError'
  | 'SyntaxError'
  | 'TypeError';

export function failure(name: ErrorName, message: string): Error {
  return name === 'TypeError' ? new TypeError(message) : new DOMException(message, name);
}

/** Throws a `KemError` as the standard's error of this name, and any other error as it is. */
export function rethrow(name: ErrorName, cause: unknown): never {
  throw cause instanceof KemError ? Object.assign(failure(name, cause.message), { cause }) : cause;
}

export function failingAs<Result>(name: ErrorName, task: () => Result): Result {
  try {
    return task();
  } catch (error) {
    return rethrow(name, error);
  }
}
