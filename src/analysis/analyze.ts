import { describeType, KemError } from '../base/errors.js';
import type { KemName } from '../families/catalog.js';
import type { CustomParameters, FrodoSet } from '../families/parameters.js';
import { cheaperAttack } from './core-svp.js';
import { customSubject } from './custom.js';
import { e8Figures } from './e8.js';
import { frodoFigures } from './frodo.js';
import { mlKemFigures } from './ml-kem.js';
import { namedSubject } from './named.js';
import { memoized } from './numeric.js';
import { reconciliationFigures } from './reconciliation.js';
import { repetitionFigures } from './repetition.js';
import type { Analysis, LatticeFigures } from './types.js';

export function latticeFigures(parameters: Analysis['parameters']): LatticeFigures {
  switch (parameters.kind) {
    case 'module':
      return mlKemFigures(parameters);
    case 'reconciliation':
      return reconciliationFigures(parameters);
    case 'ring':
      return repetitionFigures(parameters);
    case 'e8':
      return e8Figures(parameters);
    default:
      return frodoFigures(parameters as FrodoSet);
  }
}

/** The key is the parameters in JSON, so that the forms and hybrids of one set share the work. */
const namedFigures = memoized((key: string) => latticeFigures(JSON.parse(key)));

/** Results for named schemes share their parts, so a caller must not be able to change them. */
function deepFreeze<Value extends object>(value: Value): Value {
  for (const part of Object.values(value)) if (typeof part === 'object') deepFreeze(part);
  return Object.freeze(value);
}

/**
 * Computes the sizes, failure probability and attack costs of a named scheme or of custom
 * parameters. It is synchronous, loads no kernel, and remembers its work for named schemes.
 *
 * @throws {KemError} `ERR_UNKNOWN_SCHEME` or `ERR_UNSUPPORTED_SCHEME` for a name that `loadKem` would
 * refuse, `ERR_INVALID_PARAMETERS` for impossible parameters, `ERR_PARAMETERS_TOO_LARGE` for ones that
 * would take too long, and `ERR_INVALID_TYPE` for anything but a string or a plain object.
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
  const subject = typeof input === 'string' ? namedSubject(input) : customSubject(input);
  const { name, parameters } = subject;
  const figures = name ? namedFigures(JSON.stringify(parameters)) : latticeFigures(parameters);
  const { failure, attacks } = figures;
  const sharpest = failure.convolution ?? failure.chernoff;
  return deepFreeze({
    ...subject,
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
