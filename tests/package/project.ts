// Throwaway projects in which the package is installed as a user installs it.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import { expect } from 'vitest';
import { ENTRIES, fromRoot } from '../../scripts/lib/paths.js';
import { exercise } from './fixtures/exercise.mjs';

export const SPECIFIERS = ENTRIES.map((name) => `lattice-kem/${name}`.replace('/index', ''));

/** A user's environment: without what the surrounding test run and npm script have added. */
export const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(NODE_ENV|NODE_OPTIONS|VITEST.*|TEST|npm_config_(loglevel|local_prefix))$/.test(name),
  ),
);

export class Project {
  readonly folder: string;

  constructor(parent = tmpdir()) {
    // With a space, which a file URL spells differently from a path.
    this.folder = mkdtempSync(join(parent, 'lattice-kem user-'));
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  copy(folder: string): void {
    cpSync(folder, this.folder, { recursive: true });
  }

  /** Rejects, with all that the program printed, unless it exits with 0. */
  async run(program: string, args: string[], env = {}) {
    const options = {
      cwd: this.folder,
      env: { ...userEnvironment, ...env },
      timeout: 170_000,
      killSignal: 'SIGKILL' as const,
    };
    try {
      return await promisify(execFile)(program, args, options);
    } catch (error) {
      throw new Error(`${error.message}${error.stdout ?? ''}${error.signal ?? ''}`);
    }
  }

  /** What a program prints as JSON. It must print nothing else, not even a warning. */
  async json(program: string, args: string[], env = {}) {
    const { stdout, stderr } = await this.run(program, args, env);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  }

  node(...args: string[]) {
    return this.json(process.execPath, args);
  }

  /** Installs into this empty project, then adds the fixtures. Returns what npm printed. */
  async install(args: string[]): Promise<string> {
    this.write('package.json', '{ "name": "user", "private": true }');
    const quiet = ['--no-audit', '--no-fund', '--no-update-notifier'];
    const { stdout, stderr } = await this.run('npm', ['install', ...quiet, ...args]);
    this.copy(fromRoot('tests/package/fixtures'));
    for (const name of ['exercise', 'main']) {
      const source = this.read(`${name}.mjs`).replace('.mjs', '.cjs');
      this.write(`${name}.cjs`, transformSync(source, { format: 'cjs' }).code);
    }
    // Remarks on the machine's own npm settings say nothing about the package.
    return stdout + stderr.replace(/^npm warn .*\bconfig\b.*\n/gim, '');
  }

  installTarball(tarball: string): Promise<string> {
    return this.install(['--ignore-scripts', '--offline', tarball]);
  }

  /** Packs the checkout as it is built, since other tests are reading it, and installs that. */
  async installCheckout(): Promise<{ files: string[]; output: string }> {
    const { stdout } = await this.run('npm', ['pack', '--ignore-scripts', '--json', fromRoot()]);
    const [{ filename, files }] = JSON.parse(stdout);
    const output = await this.installTarball(this.path(filename));
    return { files: files.map(({ path }) => path), output };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The checkout's own results, which the known-answer tests vouch for. */
const { secrets, quantumBits } = await exercise();

/** What `exerciseKems()` must return. */
export function kemReport(backend: string) {
  return { backend, secrets };
}

/** What `exercise()` must return. */
export function fullReport(backend: string) {
  const keyFiles = ['pem', 'der', 'jwk'];
  const hpke = ['', '0,1,2', '', '0,1,2'];
  return {
    ...kemReport(backend),
    keyFiles,
    hpke,
    agreedAsync: 71,
    age: ['0,1,2', '0,1,2'],
    ageStreams: [true, '255,0,1'],
    noble: secrets['ML-KEM-768'],
    webCrypto: [true, '0,1,2'],
    tls: `${backend}`.startsWith('native') ? 'lattice-kem.node' : 'ERR_BACKEND_UNAVAILABLE',
    channel: ['hello'],
    oneInstance: true,
    quantumBits,
  };
}

/** Type-checks the consumer, as an ES module and as CommonJS, and our declarations with it. */
export async function compileConsumer(project: Project, compiler: string, options: object) {
  for (const extension of ['mts', 'cts']) {
    project.write(`consumer.${extension}`, project.read('consumer.ts'));
  }
  // Skips only the compiler's own lib files; ours are checked.
  const compilerOptions = {
    skipDefaultLibCheck: true,
    strict: true,
    noEmit: true,
    target: 'es2020',
    types: [],
    ...options,
  };
  const files = options.module === 'node16' ? ['consumer.mts', 'consumer.cts'] : ['consumer.ts'];
  project.write('tsconfig.json', JSON.stringify({ compilerOptions, files }));
  return (await project.run(process.execPath, [compiler, '-p', '.'])).stdout;
}
