// Reads one command's arguments.
import { parseArgs } from 'node:util';
import { checkCreatable } from './files.js';
import { UsageError } from './report.js';

const OPTIONS = {
  output: { type: 'string', short: 'o' },
  scheme: { type: 'string' },
  format: { type: 'string' },
  passphrase: { type: 'boolean' },
  json: { type: 'boolean' },
  recipient: { type: 'string', short: 'r', multiple: true },
  'recipients-file': { type: 'string', short: 'R', multiple: true },
  identity: { type: 'string', short: 'i', multiple: true },
  armor: { type: 'boolean', short: 'a' },
  to: { type: 'string' },
  key: { type: 'string' },
  kdf: { type: 'string' },
  aead: { type: 'string' },
  info: { type: 'string' },
  aad: { type: 'string' },
  'kem-id': { type: 'string' },
  research: { type: 'boolean' },
  n: { type: 'string' },
  q: { type: 'string' },
  eta: { type: 'string' },
  'eta-secret': { type: 'string' },
  'eta-error': { type: 'string' },
  t: { type: 'string' },
  du: { type: 'string' },
  dv: { type: 'string' },
  'bits-per-entry': { type: 'string' },
  noise: { type: 'string' },
  sigma: { type: 'string' },
  'renyi-order': { type: 'string' },
  'quantum-bits': { type: 'string' },
  'failure-bits': { type: 'string' },
  'min-noise-width': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

export type OptionName = keyof typeof OPTIONS;

type ValueOf<Option> = Option extends { multiple: true }
  ? string[]
  : Option extends { type: 'string' }
    ? string
    : boolean;

export type Options = { readonly [Name in OptionName]?: ValueOf<(typeof OPTIONS)[Name]> };

export interface Command {
  readonly options: readonly OptionName[];
  /** What its one operand is called, if it takes one. */
  readonly operand?: string;
  /** The operand's value when it is left out. Without this it is required. */
  readonly defaultOperand?: string;
  run(options: Options, operand: string): Promise<void>;
}

export function parseCommandLine(
  name: string,
  command: Command,
  args: string[],
): [Options, string] {
  const known = [...command.options, 'help'] as const;
  const { values, positionals, tokens } = parseArgs({
    args,
    options: Object.fromEntries(known.map((option) => [option, OPTIONS[option]])),
    allowPositionals: true,
    tokens: true,
  });
  const options = values as Options;
  if (options.help) return [options, ''];

  // parseArgs keeps the last, so `--to a --to b` would leave one recipient out in silence.
  const given = tokens.flatMap((token) =>
    token.kind === 'option' && !Array.isArray(values[token.name]) ? [token.name] : [],
  );
  const repeated = given.find((option, index) => given.indexOf(option) < index);
  if (repeated) throw new UsageError(`${name} takes --${repeated} only once`);

  const { operand, defaultOperand } = command;
  if (positionals.length > (operand ? 1 : 0)) {
    // The extra argument is not shown, since it may be a passphrase.
    const hint = options.passphrase ? ', and --passphrase takes no value' : '';
    throw new UsageError(`${name} takes ${operand ? `one ${operand}` : 'only options'}${hint}`);
  }
  const value = positionals[0] ?? defaultOperand;
  return [options, operand ? required(value, name, `a ${operand}`) : ''];
}

export function required(value: string | undefined, command: string, what: string): string {
  if (value) return value;
  throw new UsageError(`${command} needs ${what}`);
}

/** Where the result goes, once it is known that it can. */
export function outputOf({ output = '-' }: Options): string {
  checkCreatable(required(output, '-o', 'a FILE'));
  return output;
}

export function checkOneStdin(paths: readonly string[]): void {
  if (paths.indexOf('-') === paths.lastIndexOf('-')) return;
  throw new UsageError('A key and another input cannot both come from standard input');
}
