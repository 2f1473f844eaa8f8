// schemes, analyze and search.
import { isKind, KINDS } from '../analysis/fields.js';
import { readNumber, readNumbers } from '../analysis/typed-numbers.js';
import { quote } from '../base/errors.js';
import type { Analysis, CustomParameters } from '../entries/analysis.js';
import { type KemName, schemes as named } from '../entries/index.js';
import { formatsOf } from '../keys/algorithms.js';
import { chance, cost, headline, optionOf, report, spelled } from './analysis-report.js';
import { type Command, type Options, required } from './command.js';
import { print, printJson } from './files.js';
import { codeOf, UsageError } from './report.js';
import { table } from './table.js';

export const schemes: Command = {
  options: ['json'],
  run({ json }) {
    const list = named.map((scheme) => ({ ...scheme, formats: formatsOf(scheme) }));
    if (json) return printJson(list);
    const rows = list.map(({ name, status, lengths, formats }) => [
      name,
      status,
      lengths.publicKey,
      lengths.ciphertext,
      formats.join(' ') || 'none: single-use',
    ]);
    return print(table([['scheme', 'status', 'public key', 'ciphertext', 'key files'], ...rows]));
  },
};

/** The options that set custom parameters, each named as its field is. */
const FIELD_OPTIONS = [
  'n',
  'q',
  'eta',
  'eta-secret',
  'eta-error',
  't',
  'du',
  'dv',
  'bits-per-entry',
  'noise',
  'sigma',
  'renyi-order',
] as const;

const fieldOf = (option: string): string =>
  option.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

function fieldsGiven(options: Options): Record<string, unknown> {
  const entries = FIELD_OPTIONS.flatMap((option) => {
    const [text, read] = [options[option], option === 'noise' ? readNumbers : readNumber];
    return text === undefined ? [] : [[fieldOf(option), read(text)]];
  });
  return Object.fromEntries(entries);
}

/** The library names a field first, or lists those that a kind takes. Here they are options. */
function inOptionWords(message: string): string {
  const fields = FIELD_OPTIONS.map(fieldOf);
  return message
    .replace(/^\w+|(?<= takes .*)\w+/g, (word) => (fields.includes(word) ? optionOf(word) : word))
    .replace('got undefined', 'but is missing');
}

export const analyze: Command = {
  options: ['json', ...FIELD_OPTIONS],
  operand: 'NAME or KIND',
  async run(options, subject) {
    const library = await import('../entries/analysis.js');
    const show = (analysis: Analysis) =>
      options.json ? printJson(analysis) : print(report(analysis));
    const [kind, given] = [subject.toLowerCase(), fieldsGiven(options)];
    const named = isKind(kind) ? undefined : library.analyze(subject as KemName);
    if (named && Object.keys(given).length === 0) return show(named);

    const start = named?.parameters ?? { kind };
    if (!isKind(start.kind))
      throw new UsageError(`The parameters of ${named?.name} cannot be changed`);
    // A named set's sigma describes its own noise, and no other.
    const kept = 'noise' in given && 'sigma' in start ? { ...start, sigma: undefined } : start;
    try {
      return show(library.analyze({ ...kept, ...given } as CustomParameters));
    } catch (error) {
      if (!`${codeOf(error)}`.includes('PARAMETERS')) throw error;
      throw new UsageError(inOptionWords((error as Error).message));
    }
  },
};

const GOAL_OPTIONS = ['quantum-bits', 'failure-bits', 'min-noise-width'] as const;

export const search: Command = {
  options: ['json', ...GOAL_OPTIONS],
  operand: 'KIND',
  async run(options, operand) {
    function amount(option: (typeof GOAL_OPTIONS)[number], absent?: string): number {
      const text = required(options[option] ?? absent, 'search', `--${option} N`);
      const value = readNumber(text);
      if (typeof value === 'number' && value >= 0) return value;
      throw new UsageError(`--${option} must be a number of at least 0, got ${quote(text)}`);
    }
    const kind = operand.toLowerCase();
    if (!isKind(kind))
      throw new UsageError(`KIND must be one of ${KINDS.join(', ')}, got ${quote(operand)}`);
    const goal = {
      kind,
      minQuantumBits: amount('quantum-bits'),
      maxLog2Failure: -amount('failure-bits'),
      minNoiseWidth: amount('min-noise-width', '0'),
    };
    const found = await (await import('../research/search.js')).searchParameters(goal);
    if (options.json) return printJson(found);
    if (found.length === 0) throw new Error(`No set of kind ${kind} that can run meets this goal`);
    const rows = found.map(({ parameters, analysis }) => [
      analysis.sizes.publicKey + analysis.sizes.ciphertext,
      cost(analysis.quantumBits),
      chance(headline(analysis)),
      spelled(parameters),
    ]);
    return print(table([['bytes', 'quantum attack', 'failure', 'parameters'], ...rows]));
  },
};
