// What the command says on standard error.

/** A fault in the command line itself, which exits with 2. */
export class UsageError extends Error {}

/** Always one line, since a message may quote a file name or part of a file. */
export function tell(message: string): void {
  process.stderr.write(`lattice-kem: ${message.replace(/[\p{Cc}\p{Cf}]+/gu, ' ')}\n`);
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
