// Reads the fields of custom parameters, and says what is wrong with one.
import { checkOptions } from '../base/arguments.js';
import { KemError, quote } from '../base/errors.js';
import type { CustomParameters } from '../families/parameters.js';

export type Fields = Readonly<Record<string, unknown>>;

export function invalid(message: string): KemError {
  return new KemError('ERR_INVALID_PARAMETERS', message);
}

export function tooLarge(name: string, limit: number, value: number, when = ''): KemError {
  return new KemError(
    'ERR_PARAMETERS_TOO_LARGE',
    `${name} can be analysed up to ${limit}${when}, got ${value}`,
  );
}

export function show(value: unknown): string {
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return typeof value === 'number' ? String(value) : quote(value);
}

/** Copies a plain record, so that the values that are used are those that were checked. */
export function readFields(parameters: unknown): Fields {
  // The names depend on the kind, and `refuseOtherFields` has a code of its own for a wrong one.
  checkOptions(parameters ?? null, Object.keys(parameters ?? {}), 'parameters');
  const { ...fields } = parameters as Record<string, unknown>;
  if (Array.isArray(fields.noise)) fields.noise = fields.noise.slice();
  return fields;
}

export const KINDS = ['ring', 'e8', 'frodo', 'frodokem'] as const;

export function isKind(kind: unknown): kind is CustomParameters['kind'] {
  return KINDS.some((known) => known === kind);
}

export function readKind(kind: unknown): CustomParameters['kind'] {
  if (isKind(kind)) return kind;
  throw invalid(`kind must be "ring", "e8", "frodo" or "frodokem", got ${quote(kind)}`);
}

/** A misspelt optional field would otherwise be ignored, and the figures be for other parameters. */
export function refuseOtherFields(fields: Fields, known: readonly string[]): void {
  const other = Object.keys(fields).find((key) => key !== 'kind' && !known.includes(key));
  if (other !== undefined) {
    throw invalid(`Kind ${quote(fields.kind)} takes ${known.join(', ')}, got ${quote(other)}`);
  }
}

/** An integer for which only least..most make sense. */
export function integer(name: string, value: unknown, least: number, most = Infinity): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least || value > most) {
    const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
    throw invalid(`${name} must be an integer ${range}, got ${show(value)}`);
  }
  return value;
}

/** An integer that would make sense above `limit`, but take too long. */
export function limitedInteger(name: string, value: unknown, least: number, limit: number): number {
  const checked = integer(name, value, least);
  if (checked > limit) throw tooLarge(name, limit, checked);
  return checked;
}

export function real(name: string, value: unknown, least: number, limit = Infinity): number {
  if (typeof value !== 'number' || !Number.isFinite(value) || value < least) {
    throw invalid(`${name} must be a finite number of at least ${least}, got ${show(value)}`);
  }
  if (value > limit) throw tooLarge(name, limit, value);
  return value;
}
