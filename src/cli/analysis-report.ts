// An analysis in the command's words.
import { isKind } from '../analysis/fields.js';
import type { Analysis, CustomParameters, FailureFigure } from '../entries/analysis.js';
import { brokenLimit } from '../families/limits.js';
import { table } from './table.js';

/** The option that sets a field: `etaSecret` is `--eta-secret`. */
export const optionOf = (field: string): string =>
  `--${field.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** Parameters as `analyze` takes them on the command line, if it takes their kind. */
export function spelled({ kind, ...fields }: Analysis['parameters']): string {
  const entries = Object.entries(fields);
  if (!isKind(kind)) return `${kind}: ${entries.map((entry) => entry.join(' ')).join(', ')}`;
  const options = entries.map(
    ([field, value]) =>
      `${optionOf(field)} ${field === 'sigma' ? +Number(value).toFixed(6) : value}`,
  );
  return [kind, ...options].join(' ');
}

/** All but an estimate is rounded towards the higher chance, so that a bound stays one. */
export function chance({ log2, basis }: FailureFigure): string {
  if (log2 === -Infinity) return '0';
  if (basis === 'estimate') {
    return log2 > -10 ? `≈ ${+(100 * 2 ** log2).toPrecision(2)}%` : `≈ 2^${log2.toFixed(1)}`;
  }
  const tenths = Math.ceil(10 * log2);
  if (tenths >= 0) return '≤ 1';
  return `${basis === 'bound' ? '≤ ' : ''}2^${(tenths / 10).toFixed(1)}`;
}

/** Rounded towards the cheaper attack. */
export function cost(bits: number): string {
  return bits === Infinity ? 'none' : `2^${(Math.floor(10 * bits) / 10).toFixed(1)}`;
}

export function headline({ log2Failure, basis }: Analysis): FailureFigure {
  return { log2: log2Failure, basis: basis.log2Failure };
}

export function report(analysis: Analysis): string {
  const { name, parameters, latticePart, sizes, failure, attacks } = analysis;
  const figure = (shown?: FailureFigure) => shown && `${chance(shown)} (${shown.basis})`;
  function attack(model: 'classical' | 'quantum'): string {
    const [primal, dual] = [attacks.primal[model].bits, attacks.dual[model].bits];
    const parts = `primal ${cost(primal)}, dual ${cost(dual)}`;
    return `${cost(Math.min(primal, dual))} (core-SVP estimate; ${parts})`;
  }
  const broken = name ? undefined : brokenLimit(parameters as CustomParameters);
  const rows = Object.entries({
    scheme: name,
    'public key': `${sizes.publicKey} bytes`,
    ciphertext: `${sizes.ciphertext} bytes`,
    'shared secret': `${sizes.sharedSecret} bytes`,
    'figures for': latticePart,
    parameters: spelled(parameters),
    failure: figure(headline(analysis)),
    // Where there is no convolution, the line above is the decoder's bound already.
    'with our decoder': failure.convolution && figure(failure.decoder),
    'expected to fail': name ? undefined : figure(failure.saddlepoint),
    'classical attack': attack('classical'),
    'quantum attack': attack('quantum'),
    'cannot run': broken && `${optionOf(broken.field)} must be ${broken.rule}`,
  });
  return table(rows.filter((row): row is [string, string] => row[1] !== undefined));
}
