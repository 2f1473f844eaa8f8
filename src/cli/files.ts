// What the command writes. The path `-` is standard output.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, failure, warn } from './report.js';

const STDOUT = 1;
const OWNER_ONLY = 0o600;
const OTHERS_MAY_READ = 0o044;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes all of the data, and is done with it when the promise resolves. */
export type Write = (data: string | Uint8Array) => Promise<void>;

const writeAll = promisify(fs.writeFile);
/** One for all writes, since a character may lie across two of them. */
const screenDecoder = new TextDecoder();

export async function print(data: string | Uint8Array): Promise<void> {
  const { stdout } = process;
  const text = stdout.isTTY ? screenDecoder.decode(Buffer.from(data), { stream: true }) : '';
  if (/[^\P{Cc}\t\n\r]|\ufffd/u.test(text)) {
    throw new Error('The output is binary, so it is not shown on a terminal; use -o FILE');
  }
  try {
    // On a file, process.stdout overlooks a short write, which is how a disk fills up.
    if (fs.fstatSync(STDOUT).isFile()) return await writeAll(STDOUT, data);
    await new Promise<void>((resolve, reject) => {
      stdout.write(data, (error) => (error ? reject(error) : resolve()));
    });
  } catch (error) {
    throw failure('write standard output', error);
  }
}

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** Runs one step in the making of `path`, which is named in any failure. */
function creating<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw failure(`create ${path}`, error);
  }
}

/** Fails early, before any work is done or a passphrase is asked for. Nothing relies on it. */
export function checkCreatable(path: string): void {
  if (path === '-') return;
  creating(path, () => {
    if (fs.lstatSync(path, { throwIfNoEntry: false })) {
      throw new Error('it already exists, and -o never replaces a file');
    }
    if (/[\\/]$/.test(path)) throw new Error('that is the name of a directory');
    fs.accessSync(dirname(path), fs.constants.W_OK);
  });
}

/** Gives a finished file its name, unless that is taken. */
function publish(temporary: string, path: string): void {
  try {
    fs.linkSync(temporary, path);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw error;
    // A FAT stick has no hard links. There the name is claimed first, and then filled.
    fs.writeFileSync(path, '', { flag: 'wx', mode: OWNER_ONLY });
    try {
      fs.renameSync(temporary, path);
    } catch (renaming) {
      fs.rmSync(path);
      throw renaming;
    }
  }
}

/** The name must outlast a power cut too, since the original may be deleted next. */
function flushDirectory(path: string): void {
  try {
    const descriptor = fs.openSync(path, 'r');
    fs.fsyncSync(descriptor);
    fs.closeSync(descriptor);
  } catch {
    // Windows and some file systems cannot flush a directory.
  }
}

/** A file is for its owner alone, appears whole or not at all, and never replaces another. */
export async function writeOutput(path: string, fill: (write: Write) => Promise<void>) {
  if (path === '-') return fill(print);
  const temporary = join(dirname(path), `.lattice-kem-${randomUUID()}`);
  const cleanUp = () => {
    fs.rmSync(temporary, { force: true });
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals) => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  const descriptor = creating(path, () => {
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    return fs.openSync(temporary, 'wx', OWNER_ONLY);
  });
  try {
    await fill((data) =>
      writeAll(descriptor, data).catch((error) => Promise.reject(failure(`create ${path}`, error))),
    );
    creating(path, () => {
      fs.fsyncSync(descriptor);
      fs.closeSync(descriptor);
      publish(temporary, path);
    });
    flushDirectory(dirname(path));
  } finally {
    cleanUp();
  }
}

export function writeWhole(path: string, data: string | Uint8Array): Promise<void> {
  return writeOutput(path, (write) => write(data));
}

export function writeSecret(path: string, data: string | Uint8Array): Promise<void> {
  const target = path === '-' && process.platform !== 'win32' ? fs.fstatSync(STDOUT) : undefined;
  if (target?.isFile() && target.mode & OTHERS_MAY_READ) {
    warn('other users can read the file that takes this secret key; -o FILE makes a private one');
  }
  return writeWhole(path, data);
}
