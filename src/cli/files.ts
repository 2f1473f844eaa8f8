// The command's input and output. The path `-` is the standard stream.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { codeOf, warn } from './report.js';

const STDIN = 0;
const STDOUT = 1;
const OWNER_ONLY = 0o600;
const OTHERS_MAY_READ = 0o044;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function nameOf(path: string): string {
  return path === '-' ? 'standard input' : path;
}

/** The system's words for a fault, without Node's mention of the call and of temporary names. */
function failure(action: string, error: unknown): Error {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
  return Object.assign(new Error(`Cannot ${action}: ${reason}`), { code });
}

/** Gives `undefined` as soon as the input is known to be over `limit` bytes. */
export async function readUpTo(path: string, limit: number): Promise<Buffer | undefined> {
  try {
    const stats = path === '-' ? fs.fstatSync(STDIN) : fs.statSync(path);
    // As standard input, Node would present a directory as empty.
    if (stats.isDirectory()) throw new Error('it is a directory');
    if (stats.size > limit) return undefined;
    const chunks: Buffer[] = [];
    let length = 0;
    for await (const chunk of path === '-' ? process.stdin : fs.createReadStream(path)) {
      length += chunk.length;
      if (length > limit) return undefined;
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw failure(`read ${nameOf(path)}`, error);
  }
}

/** Writes all of `data` to standard output, or throws. */
export async function print(data: string | Uint8Array): Promise<void> {
  const { stdout } = process;
  if (stdout.isTTY && /[^\P{Cc}\t\n\r]|\ufffd/u.test(Buffer.from(data).toString())) {
    throw new Error(
      'The output is binary, so it is not shown on a terminal; redirect it to a file',
    );
  }
  try {
    // On a file, process.stdout overlooks a short write, which is how a disk fills up.
    if (fs.fstatSync(STDOUT).isFile()) return fs.writeFileSync(STDOUT, data);
    await new Promise<void>((resolve, reject) => {
      stdout.on('error', reject).write(data, (error) => (error ? reject(error) : resolve()));
    });
  } catch (error) {
    throw failure('write standard output', error);
  }
}

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** Fails early, before a passphrase is asked for. `writeSecret` does not rely on it. */
export function checkCreatable(path: string): void {
  if (path === '-') return;
  try {
    if (fs.lstatSync(path, { throwIfNoEntry: false })) {
      throw new Error('it already exists, and a key never replaces a file');
    }
    fs.accessSync(dirname(path), fs.constants.W_OK);
  } catch (error) {
    throw failure(`create ${path}`, error);
  }
}

function withOpen(path: string, flags: string, use: (descriptor: number) => void): void {
  const descriptor = fs.openSync(path, flags, OWNER_ONLY);
  try {
    use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Gives a finished file its name, unless that is taken. */
function publish(draft: string, path: string): void {
  try {
    fs.linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw error;
    // A FAT stick has no hard links. There the name is claimed first, and then filled.
    fs.writeFileSync(path, '', { flag: 'wx', mode: OWNER_ONLY });
    try {
      fs.renameSync(draft, path);
    } catch (renaming) {
      fs.rmSync(path);
      throw renaming;
    }
  }
}

function createWhole(path: string, data: string | Uint8Array): void {
  const draft = join(dirname(path), `.lattice-kem-${randomUUID()}`);
  try {
    withOpen(draft, 'wx', (descriptor) => {
      fs.writeFileSync(descriptor, data);
      fs.fsyncSync(descriptor);
    });
    publish(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  try {
    // The name must outlast a power cut too, since the public key is about to be handed out.
    withOpen(dirname(path), 'r', fs.fsyncSync);
  } catch {
    // Windows and some file systems cannot flush a directory.
  }
}

/** Creates a file that only its owner can read, whole or not at all, and never over another. */
export async function writeSecret(path: string, data: string | Uint8Array): Promise<void> {
  if (path === '-') {
    const target = fs.fstatSync(STDOUT);
    if (target.isFile() && target.mode & OTHERS_MAY_READ && process.platform !== 'win32') {
      warn('other users can read the file that takes this secret key; -o FILE makes a private one');
    }
    return print(data);
  }
  // An interrupt in these few steps would leave the draft behind, so the command finishes instead.
  const ignore = () => {};
  for (const signal of STOP_SIGNALS) process.on(signal, ignore);
  try {
    createWhole(path, data);
  } catch (error) {
    throw failure(`create ${path}`, error);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, ignore);
  }
}
