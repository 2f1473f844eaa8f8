// What the benchmark commands share: arguments, progress, and a record of where they ran.
import { readFileSync, writeFileSync } from 'node:fs';
import { arch, availableParallelism, cpus, platform } from 'node:os';
import { parseArgs } from 'node:util';
import { fromRoot } from '../../scripts/lib/paths.js';

export interface Arguments {
  readonly filters: readonly string[];
  readonly seconds: number | undefined;
  readonly json: string | undefined;
  /** The values of a command's own options. */
  readonly own: Readonly<Record<string, string | undefined>>;
}

export interface Environment {
  readonly date: string;
  readonly machine: { readonly cpu: string; readonly cores: number; readonly system: string };
  readonly runtime: string;
  readonly versions: Readonly<Record<string, string>>;
}

const OPTIONS = `
  --seconds <n>  time to spend on each comparison
  --json <file>  also write the results, the machine and the versions to a file`;

/** Runs a benchmark with the command line's arguments, and reports a failure in one line. */
export async function runCommand(
  usage: string,
  main: (args: Arguments) => Promise<void>,
  ownOptions: readonly string[] = [],
): Promise<void> {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        ...Object.fromEntries(ownOptions.map((name) => [name, { type: 'string' } as const])),
        seconds: { type: 'string' },
        json: { type: 'string' },
        help: { type: 'boolean', short: 'h' },
      },
    });
    if (values.help) return console.log(usage + OPTIONS);
    const seconds = values.seconds === undefined ? undefined : Number(values.seconds);
    if (seconds !== undefined && !(Number.isFinite(seconds) && seconds >= 0)) {
      throw new Error(`--seconds takes a number from 0 up, got "${values.seconds}".`);
    }
    // Finds a path that cannot be written now, rather than after minutes of measuring.
    if (values.json) writeFileSync(values.json, '', { flag: 'a' });
    const own = Object.entries(values).filter(([name]) => ownOptions.includes(name));
    await main({
      filters: positionals,
      seconds,
      json: values.json,
      own: Object.fromEntries(own.map(([name, value]) => [name, String(value)])),
    });
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}

/** The parts of a benchmark that the command line names, or else all of them. */
export function selectParts<Part extends string>(
  words: readonly string[],
  parts: readonly Part[],
): readonly Part[] {
  const unknown = words.find((word) => !parts.includes(word as Part));
  if (unknown !== undefined) throw new Error(`Expected ${parts.join(' or ')}, got "${unknown}".`);
  return words.length > 0 ? parts.filter((part) => words.includes(part)) : parts;
}

/** On a terminal, the next output overwrites this line. */
export function showProgress(text: string): void {
  process.stderr.write(process.stderr.isTTY ? `\x1b[K${text}\r` : `${text}\n`);
}

export function print(text: string): void {
  if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  console.log(`${text}\n`);
}

/** Gives a function that prints each distinct notice once, and collects it in `notices`. */
export function noticeOnce(notices: string[] = []): (text: string) => void {
  return (text) => {
    if (notices.includes(text)) return;
    notices.push(text);
    print(`Note: ${text}`);
  };
}

function versions(): Record<string, string> {
  const read = (path: string): string => readFileSync(fromRoot(path), 'utf8');
  const packages = ['@oqs/liboqs-js', 'libsodium-wrappers', '@noble/post-quantum'].map((name) => [
    name,
    JSON.parse(read(`node_modules/${name}/package.json`)).version,
  ]);
  const crates = read('bench/rust-peers/Cargo.lock').matchAll(
    /name = "(libcrux-ml-kem|frodo-kem)"\s+version = "(.+)"/g,
  );
  return Object.fromEntries([
    ['lattice-kem', JSON.parse(read('package.json')).version],
    ...packages,
    ...Array.from(crates, ([, name, version]) => [name, version]),
    ['OpenSSL in Node', process.versions.openssl],
  ]);
}

export function environment(runtime = `Node ${process.versions.node}`): Environment {
  return {
    date: new Date().toISOString().slice(0, 10),
    machine: {
      cpu: cpus()[0]?.model.trim() ?? 'unknown CPU',
      cores: availableParallelism(),
      system: `${platform()} ${arch()}`,
    },
    runtime,
    versions: versions(),
  };
}

export function describeEnvironment({ runtime, machine }: Environment): string {
  return `${runtime} on ${machine.cpu}, ${machine.cores} cores, ${machine.system}`;
}

export function writeJson(path: string | undefined, value: unknown): void {
  if (path) writeFileSync(path, `${JSON.stringify(value, undefined, 2)}\n`);
}
