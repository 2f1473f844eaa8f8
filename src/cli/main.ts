import { closeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isatty } from 'node:tty';
import { quote } from '../base/errors.js';
import { decrypt, encrypt } from './age-commands.js';
import { type Command, parseCommandLine } from './command.js';
import { print } from './files.js';
import { HELP } from './help.js';
import { convert, inspect, keygen, pubkey } from './key-commands.js';
import { open, seal } from './message-commands.js';
import { codeOf, messageOf, tell, UsageError } from './report.js';
import { analyze, schemes, search } from './scheme-commands.js';
import { tlsConfig } from './tls-command.js';

const COMMANDS = new Map<string, Command>(
  Object.entries({
    keygen,
    pubkey,
    inspect,
    convert,
    encrypt,
    decrypt,
    seal,
    open,
    schemes,
    analyze,
    search,
    'tls-config': tlsConfig,
  }),
);

/** From parseArgs, or from the library about a value that the command line gave it. */
const USAGE_CODES = /^ERR_(PARSE_ARGS_|INVALID_OPTION|UNKNOWN_SCHEME)/;

function run([name, ...args]: string[]): Promise<void> {
  if (name === '--help' || name === '-h' || name === 'help') return print(HELP);
  if (name === '--version') {
    return print(`${createRequire(import.meta.url)('../../package.json').version}\n`);
  }
  const command = COMMANDS.get(name ?? '');
  if (!name || !command) {
    const got = name === undefined ? 'none' : quote(name);
    throw new UsageError(`Expected a command (${[...COMMANDS.keys()].join(', ')}), got ${got}`);
  }
  const [options, operand] = parseCommandLine(name, command, args);
  return options.help ? print(HELP) : command.run(options, operand);
}

// A failed write is reported where it is made, and a warning that cannot be shown stops nothing.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// As it exits, Node sets any terminal that it still has open back to how it found it. That would
// turn the echo on while another command of the pipeline is asking for a passphrase.
process.on('exit', () => {
  for (const descriptor of [0, 1, 2].filter(isatty)) closeSync(descriptor);
});

try {
  await run(process.argv.slice(2));
} catch (error) {
  const code = codeOf(error);
  const isUsage = error instanceof UsageError || USAGE_CODES.test(`${code}`);
  // A reader such as `head` that has gone needs no explanation.
  if (code !== 'EPIPE') tell(`${messageOf(error)}${isUsage ? ' (see --help)' : ''}`);
  // An input that is still open must not keep the command waiting.
  process.stderr.write('', () => process.exit(isUsage ? 2 : 1));
}
