import { describeType, KemError } from '../base/errors.js';
import type { KemName } from '../families/catalog.js';
import type { CustomParameters } from '../families/parameters.js';
import { cheaperAttack } from './core-svp.js';
import { customFigures } from './custom.js';
import { namedFigures } from './named.js';
import type { Analysis } from './types.js';

/** Results for named schemes share their parts, so a caller must not be able to change them. */
function deepFreeze<Value extends object>(value: Value): Value {
  for (const part of Object.values(value)) if (typeof part === 'object') deepFreeze(part);
  return Object.freeze(value);
}

/**
 * Computes the sizes, failure probability and attack costs of a named scheme or of custom
 * parameters. It is synchronous, loads no kernel, and remembers its work for named schemes.
 *
 * @example
 * const { log2Failure, classicalBits, quantumBits } = analyze('ML-KEM-768');
 * analyze({ kind: 'ring', n: 1024, q: 3329, etaSecret: 2, etaError: 2, t: 4 });
 */
export function analyze(nameOrParameters: KemName | CustomParameters): Analysis {
  const input: unknown = nameOrParameters;
  if (typeof input !== 'string' && (typeof input !== 'object' || input === null)) {
    throw new KemError(
      'ERR_INVALID_TYPE',
      `analyze takes a scheme name or an object of parameters, got ${describeType(input)}`,
    );
  }
  const figures = typeof input === 'string' ? namedFigures(input) : customFigures(input);
  const { failure, attacks } = figures;
  const sharpest = failure.convolution ?? failure.chernoff;
  return deepFreeze({
    log2Failure: sharpest.log2,
    classicalBits: cheaperAttack(attacks, 'classical'),
    quantumBits: cheaperAttack(attacks, 'quantum'),
    basis: {
      log2Failure: sharpest.basis,
      classicalBits: attacks.basis,
      quantumBits: attacks.basis,
      sizes: 'exact',
    },
    ...figures,
  });
}
