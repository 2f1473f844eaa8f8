// Passphrases come from the environment or the terminal. An argument would show in `ps` and history.
import { openSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';

export const PASSPHRASE_VARIABLE = 'LATTICE_KEM_PASSPHRASE';

/** The terminal itself, since the standard streams may be carrying data. */
const [KEYBOARD, SCREEN] =
  process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty'];

function openKeyboard(): ReadStream {
  try {
    return new ReadStream(openSync(KEYBOARD, 'r+'));
  } catch {
    throw new Error(`There is no terminal to ask for a passphrase; set ${PASSPHRASE_VARIABLE}`);
  }
}

async function askHidden(...questions: string[]): Promise<string[]> {
  const input = openKeyboard();
  // With no output, readline edits the line and echoes nothing.
  const editor = createInterface({ input, terminal: true, historySize: 0 });
  editor.on('SIGTSTP', () => {});
  editor.on('SIGINT', () => {
    editor.close();
    writeFileSync(SCREEN, '\n');
    process.kill(process.pid, 'SIGINT');
  });
  const lines = editor[Symbol.asyncIterator]();
  const answers: string[] = [];
  try {
    for (const question of questions) {
      writeFileSync(SCREEN, question);
      const { done, value } = await lines.next();
      writeFileSync(SCREEN, '\n');
      if (done || !value) throw new Error('No passphrase was given');
      answers.push(value);
    }
    return answers;
  } finally {
    editor.close();
    input.destroy();
  }
}

export async function existingPassphrase(): Promise<string> {
  return process.env[PASSPHRASE_VARIABLE] ?? ((await askHidden('Passphrase: '))[0] as string);
}

export async function newPassphrase(): Promise<string> {
  const given = process.env[PASSPHRASE_VARIABLE];
  if (given === '') throw new Error(`${PASSPHRASE_VARIABLE} is set, but empty`);
  if (given) return given;
  const [first, second] = await askHidden('New passphrase: ', 'The same again: ');
  if (first === second) return first as string;
  throw new Error('The two passphrases differ');
}
