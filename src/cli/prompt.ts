// Passphrases come from the environment or the terminal. An argument would show in `ps` and history.
import { openSync, writeFileSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import type { Input } from './input.js';
import { showable } from './report.js';

export const PASSPHRASE_VARIABLE = 'LATTICE_KEM_PASSPHRASE';
export const NEW_PASSPHRASE_VARIABLE = 'LATTICE_KEM_NEW_PASSPHRASE';

/** The terminal itself, since the standard streams may be carrying data. */
const [KEYBOARD, SCREEN] =
  process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty'];

const [CTRL_C, CTRL_D, CTRL_U, CTRL_W] = ['\x03', '\x04', '\x15', '\x17'];
/** One key: what an arrow or a function key sends, a line break, or a character. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Terminals send them.
const KEY = /\x1b(\[[0-?]*[@-~]|O.)|\r\n|./gsu;

/** Keys that were typed or pasted ahead of their prompt. */
const pending: string[] = [];

/** Node's readline is not used, because it stops editing when TERM is "dumb". */
function edit(line: string, key: string): string {
  if (key === '\x7f' || key === '\b') return line.replace(/.$/su, '');
  if (key === CTRL_W) return line.replace(/\S*\s*$/, '');
  if (key === CTRL_U) return '';
  return /[^\P{Cc}\t]/u.test(key) ? line : line + key;
}

/** Gives the line, or `undefined` after Ctrl-C. */
async function readLine(typed: AsyncIterator<string>): Promise<string | undefined> {
  for (let line = ''; ; ) {
    if (pending.length === 0) {
      const { done, value } = await typed.next();
      if (done) return '';
      pending.push(...(value.match(KEY) ?? []));
    }
    const key = pending.shift() as string;
    if (key === CTRL_C) return undefined;
    if (/^[\r\n]/.test(key) || (key === CTRL_D && !line)) return line;
    line = edit(line, key);
  }
}

function openKeyboard(variable: string): ReadStream {
  try {
    return new ReadStream(openSync(KEYBOARD, 'r+')).setEncoding('utf8');
  } catch {
    throw new Error(`There is no terminal to ask for a passphrase; set ${variable}`);
  }
}

async function askHidden(variable: string, questions: string[], data?: Input): Promise<string[]> {
  const keyboard = openKeyboard(variable);
  const answers: string[] = [];
  try {
    // The program that feeds us may be asking too. It is done with the terminal by the time that
    // its output has come, so the prompts of a pipeline take turns from left to right.
    if (data && !data.isTerminal) await data.peek();
    const typed = keyboard.setRawMode(true)[Symbol.asyncIterator]();
    for (const question of questions) {
      writeFileSync(SCREEN, `${showable(question)}: `);
      const answer = await readLine(typed);
      writeFileSync(SCREEN, '\n');
      if (answer === undefined) {
        keyboard.setRawMode(false);
        process.kill(process.pid, 'SIGINT');
      }
      if (!answer) throw new Error('No passphrase was given');
      answers.push(answer);
    }
    return answers;
  } finally {
    keyboard.setRawMode(false).destroy();
  }
}

/** `name` is that of the key's file, and `data` is what the command will read with the key. */
export async function existingPassphrase(name: string, data?: Input): Promise<string> {
  const given = process.env[PASSPHRASE_VARIABLE];
  return given ?? (await askHidden(PASSPHRASE_VARIABLE, [`Passphrase for ${name}`], data)).join();
}

/** When the key had a passphrase, the usual variable holds that one, and must not lock it again. */
export async function newPassphrase(hadOne: boolean): Promise<string> {
  const variable =
    hadOne || NEW_PASSPHRASE_VARIABLE in process.env
      ? NEW_PASSPHRASE_VARIABLE
      : PASSPHRASE_VARIABLE;
  const given = process.env[variable];
  if (given === '') throw new Error(`${variable} is set, but empty`);
  if (given) return given;
  const [first, second] = await askHidden(variable, ['New passphrase', 'The same again']);
  if (first === second) return first as string;
  throw new Error('The two passphrases differ');
}
