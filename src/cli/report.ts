// What the command says on standard error.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { KemError } from '../base/errors.js';

/** A fault in the command line itself, which exits with 2. */
export class UsageError extends Error {}

const HIDDEN = '[an argument that looks like a key]';
const FILE_ADVICE = 'give the name of a file that holds the key, or - for standard input';
/** A message that shares this many characters with an argument is taken to repeat it. */
const LEAST_REPEATED = 16;

/** The library's names for what the command has other names for. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/\bkemId\b/g, '--kem-id'],
  [/^(kdf|aead) must/, '--$1 must'],
  [/length of info/, 'length of --info'],
  [/(give raw bytes to kem\.\w+|decode them first)$/, 'read a raw or hex key with --scheme NAME'],
  [/(bytes of other binary data)$/, '$1; read a raw key with --scheme NAME'],
  [/what writePublicKey gives/, 'what the pubkey command prints'],
  [/; pass the file's contents/, ', where the key itself belongs; -R takes a file'],
  [/; [^;]*(decryptSecretKey|read\w+Key)$/, ''],
];

/** The shortest key has 43 characters in base64, and more in hex or Bech32. */
function couldBeKey(argument: string): boolean {
  // Base64 has slashes too, but what stands before them is no directory.
  const folder = dirname(argument);
  const rest = folder.length > 1 && existsSync(folder) ? argument.slice(folder.length) : argument;
  return (
    /[a-z\d]{40}|([\da-f]{2}[: ]){20}|PRIVATE KEY|(\ufffd.*){4}/s.test(rest) ||
    (rest.match(/[\w+/-]{40,}/g) ?? []).some((word) => /[A-Z]/.test(word))
  );
}

/**
 * Makes a text fit to show. It is one line, since it may quote a file name, and it repeats no
 * argument that could be a key, since errors end up in logs.
 */
export function showable(text: string): string {
  const values = process.argv
    .slice(2)
    .map((argument) => argument.replace(/^(--[\w-]{1,20}=|-[a-zA-Z])/, ''));
  const keys = values.filter(couldBeKey);
  const shown = keys.reduce((rest, key) => rest.replaceAll(key, HIDDEN), text);
  // A message may also quote a part of an argument, or escape it.
  for (let start = 0; start + LEAST_REPEATED <= shown.length; start++) {
    const part = shown.slice(start, start + LEAST_REPEATED).toLowerCase();
    if (keys.some((key) => key.toLowerCase().includes(part))) {
      return `${HIDDEN} is out of place; ${FILE_ADVICE}`;
    }
  }
  return shown.replace(/[\p{Cc}\p{Cf}]+/gu, ' ');
}

export function tell(message: string): void {
  const shown = showable(message);
  const advice = shown.startsWith(`Cannot read ${HIDDEN}`) ? `; ${FILE_ADVICE}` : '';
  process.stderr.write(`lattice-kem: ${shown}${advice}\n`);
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

export function messageOf(error: unknown): string {
  const { message } = error as Error;
  if (!(error instanceof KemError)) return message;
  return REWORDINGS.reduce((text, [words, others]) => text.replace(words, others), message);
}

/** Runs `task`, and starts any refusal of the library's with the name of what it was given. */
export async function about<Result>(name: string, task: () => Result | Promise<Result>) {
  try {
    return await task();
  } catch (error) {
    throw error instanceof KemError ? new Error(`${name}: ${messageOf(error)}`) : error;
  }
}

/** The system's words for a fault, without Node's mention of the call and of temporary names. */
export function failure(action: string, error: unknown): Error {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
  return Object.assign(new Error(`Cannot ${action}: ${reason}`), { code });
}
