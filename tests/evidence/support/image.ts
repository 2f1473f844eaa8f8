// Reads an addon as a loader would see it, whatever its format and processor.

import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { buildAddon } from '../../../scripts/lib/addon.js';
import { addonPath, TARGETS, type TargetName } from '../../../scripts/lib/addon-targets.js';
import { llvmTool } from '../../../scripts/lib/compile.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { run } from '../../../scripts/lib/process.js';
import { align } from '../../../src/backends/host.js';

/** Addresses here count from the start of the image. */
export interface Instruction {
  readonly address: number;
  /** Bytes on x86-64, and one word on ARM, in hex. */
  readonly encoding: readonly string[];
  readonly mnemonic: string;
  readonly operands: string;
  /** The address that it jumps to, or that ARM's `adr` and `adrp` give. */
  readonly target?: number;
}

export interface ImageFunction {
  readonly address: number;
  /** A global one starts with the name of its build. */
  readonly name: string;
  /** The name of its source file, without the extension. */
  readonly source: string;
  /** None for the code that all builds share. */
  readonly build?: string;
}

export interface Image {
  readonly target: TargetName;
  readonly isArm: boolean;
  readonly isWindows: boolean;
  readonly path: string;
  readonly bytes: Buffer;
  /** Where the loader puts a pointer into the image, and what that points to. */
  readonly pointers: ReadonlyMap<number, number>;
  readonly code: readonly Instruction[];
  readonly functions: readonly ImageFunction[];
}

export async function llvm(tool: string, ...args: string[]): Promise<string> {
  return run(await llvmTool(`llvm-${tool}`), args);
}

const hex = (digits = '') => Number.parseInt(digits, 16);

async function readBytes(path: string, base: number): Promise<Buffer> {
  const sections = (await llvm('objdump', '--full-contents', path)).split('Contents of section');
  // A section at address 0 is not loaded.
  const loaded = sections.filter((section) => !/^.*\n 0+ /.test(section)).join('');
  const rows = Array.from(loaded.matchAll(/^ (\w+) ([0-9a-f ]{35})/gm), ([, at, digits = '']) => ({
    address: hex(at) - base,
    bytes: Buffer.from(digits.replaceAll(' ', ''), 'hex'),
  }));
  const image = Buffer.alloc(
    align(rows.reduce((end, { address }) => Math.max(end, address + 16), 0)),
  );
  for (const { address, bytes } of rows) image.set(bytes, address);
  return image;
}

async function elfPointers(path: string): Promise<[number, number][]> {
  const listing = await llvm('objdump', '--dynamic-reloc', path);
  const found = listing.matchAll(/^(\w+) \w+_RELATIVE +\*ABS\*\+(\w+)/gm);
  return Array.from(found, ([, at, to]) => [hex(at), hex(to)]);
}

async function pePointers(path: string, bytes: Buffer, base: number): Promise<[number, number][]> {
  const found = (await llvm('readobj', '--coff-basereloc', path)).matchAll(
    /DIR64\s+Address: (\w+)/g,
  );
  return Array.from(found, ([, at]) => [hex(at), Number(bytes.readBigUInt64LE(hex(at))) - base]);
}

const DIRECT_TARGET = /^(?:j\w+|callq|bl?|b\.\w+|[ct]bn?z|adrp?)\t(?:.*, )?(0x\w+)/;
const COMMENT = /(# |\/\/| <).*/;

async function disassemble(path: string, base: number): Promise<Instruction[]> {
  const listing = await llvm('objdump', '--disassemble', path);
  const lines = listing.matchAll(/^ *(\w+): ([\w ]+)\t(.*)/gm);
  return Array.from(lines, ([, at, encoding = '', text = '']) => {
    const [mnemonic = '', ...operands] = text.replace(COMMENT, '').trim().split(/\s+/);
    const target = text.match(DIRECT_TARGET)?.[1];
    return {
      address: hex(at) - base,
      encoding: encoding.trim().split(' '),
      mnemonic,
      operands: operands.join(' '),
      target: target ? hex(target) - base : undefined,
    };
  });
}

/**
 * In the maps of both linkers, a section's line names its object, and its symbols follow. The code
 * of each build starts with its binding.
 */
function readFunctions(target: TargetName, map: string, code: Instruction[]): ImageFunction[] {
  const starts = new Set(code.map(({ address }) => address));
  const builds = [...TARGETS[target].builds];
  const found = new Map<number, ImageFunction>();
  let [build, source]: (string | undefined)[] = [];
  for (const line of map.split('\n')) {
    const address = hex(line.trim().split(' ')[0]);
    const name = line.replace(/.* /, '');
    if (name.includes(':(')) {
      source = name.match(/(\w+)-\w+\.o\)?:\(\.text/)?.[1];
      if (source === 'binding') build = builds.shift();
    } else if (source && /^\w+$/.test(name) && starts.has(address)) {
      found.set(address, { address, name, source, build });
    }
  }
  return [...found.values()];
}

export async function readImage(target: TargetName, path: string, map: string): Promise<Image> {
  const isWindows = target.startsWith('win32');
  const headers = await llvm('objdump', '--private-headers', path);
  const base = isWindows ? hex(headers.match(/^ImageBase\s+(\w+)/m)?.[1]) : 0;
  const [bytes, code] = [await readBytes(path, base), await disassemble(path, base)];
  return {
    target,
    isArm: target.endsWith('arm64'),
    isWindows,
    path,
    bytes,
    pointers: new Map(await (isWindows ? pePointers(path, bytes, base) : elfPointers(path))),
    code,
    functions: readFunctions(target, readFileSync(map, 'utf8'), code),
  };
}

/** The committed addon, which is linked anew for its map; or else an addon of other kernels. */
export async function loadImage(target: TargetName, kernels?: readonly string[]): Promise<Image> {
  const folder = fromRoot('build/evidence', randomUUID());
  const [linked, map] = [`${folder}/addon`, `${folder}/map`];
  mkdirSync(folder, { recursive: true });
  try {
    await buildAddon(target, linked, { kernels, map });
    const path = kernels ? linked : addonPath(target);
    if (!readFileSync(linked).equals(readFileSync(path))) {
      throw new Error(`${path} differs from a rebuild. Run \`npm run build:addon\`.`);
    }
    return await readImage(target, path, map);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
