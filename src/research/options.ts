import { KemError, wrongType } from '../base/errors.js';

/** `rule` completes "… must be". */
export function numberOption(
  name: string,
  value: unknown,
  rule: string,
  holds: (value: number) => boolean,
): number {
  if (typeof value !== 'number') throw wrongType(name, rule, value);
  if (holds(value)) return value;
  throw new KemError('ERR_INVALID_OPTION', `${name} must be ${rule}, got ${value}`);
}
