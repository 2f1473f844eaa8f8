// What a benchmark is given. Each file directly in bench/ is one subject of `npm run bench`, and its
// default export is a `Subject`.
import type * as Root from 'lattice-kem';
import type { Backend, Kem, KemName } from 'lattice-kem';

/** One installed copy of the package. */
export interface Library {
  /** A folder from which `lattice-kem` resolves to this copy, for other processes. Empty in a page. */
  readonly folder: string;
  import<Entry>(specifier: string): Promise<Entry>;
}

/** One way to run the kernels: a build of the addon, or a WebAssembly backend. */
export interface Build {
  readonly name: string;
  readonly backend: Backend;
  readonly ours: Library;
  /** The package that `--against` names, held to the same build. */
  readonly other: Library | undefined;
}

export type Row = readonly string[];

export interface Bench {
  /** What follows the subject's name on the command line. */
  readonly words: readonly string[];
  /** The time to spend on each comparison, if the command line gives one. */
  readonly seconds: number | undefined;
  /** Those that can run here and that `--build` allows, fastest first. */
  readonly builds: readonly [Build, ...Build[]];
  /** Prints a table whose first row is its heading, and whose first `textColumns` hold words. */
  show(rows: readonly Row[], textColumns?: number): void;
  /** Prints a remark, once however often it is made. */
  note(text: string): void;
}

export interface Subject {
  /** One line for `--help`: the words that the subject takes, if any, and what it measures. */
  readonly summary: string;
  /** Set if the subject also runs in a page, for which it must import nothing of Node's. */
  readonly portable?: true;
  run(bench: Bench): Promise<void>;
}

/** Loads a scheme on a build, from our package unless another is given. */
export async function loadOn(build: Build, scheme: KemName, library = build.ours): Promise<Kem> {
  const { loadKem } = await library.import<typeof Root>('lattice-kem');
  return loadKem(scheme, { backend: build.backend, allowInsecure: true });
}

/** The parts of a subject that the command line names, or else all of them. */
export function selectParts<Part extends string>(
  words: readonly string[],
  parts: readonly Part[],
): readonly Part[] {
  const unknown = words.find((word) => !parts.includes(word as Part));
  if (unknown !== undefined) throw new Error(`Expected ${parts.join(' or ')}, got "${unknown}".`);
  return words.length > 0 ? parts.filter((part) => words.includes(part)) : parts;
}
