// Links an addon's image into a program of ../harness/, which then calls its kernels directly.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { BuildName } from '../../../scripts/lib/addon-targets.js';
import { llvmTool, writeAtomically } from '../../../scripts/lib/compile.js';
import { ARM_COMPILER, onArm } from '../../../scripts/lib/emulation.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { run } from '../../../scripts/lib/process.js';
import { isEmulated } from './builds.js';
import type { Image } from './image.js';
import { instrumentImage, labelOf } from './machine-instrument.js';
import { compileHarness, link, type Toolchain, tool } from './programs.js';

export type Observer = 'trace' | 'taint' | 'stack';

const ENTRY_POINTS = ['kem_context_bytes', 'kem_setup', 'kem_run', 'kem_run_batch', 'kem_hash'];

function addressesOf({ functions }: Image, name: string): number[] {
  return functions
    .filter((found) => found.name === `${found.build}_${name}`)
    .map(({ address }) => address);
}

/** Assembly for the image's bytes, with some replaced by other directives. */
function withPatches({ bytes }: Image, patches: [at: number, directive: string][]): string[] {
  const patchAt = new Map(patches);
  const lines = ['.text', '.balign 4096', 'image:'];
  for (let at = 0; at < bytes.length; ) {
    const patch = patchAt.get(at);
    // Each patch has eight bytes, and is aligned to four at least.
    lines.push(patch ? `${patch}\n.org image+${at + 8}` : `.long ${bytes.readUInt32LE(at)}`);
    at += patch ? 8 : 4;
  }
  return lines;
}

/**
 * The stack check runs the image as it is. The taint check redirects `declassify`, and the tracer
 * runs a rewritten copy.
 */
function assemblyFor(image: Image, observer: Observer, disabled?: string): string {
  const hooks = observer === 'stack' ? [] : addressesOf(image, 'declassify');
  const isTraced = observer === 'trace';
  const each = (addresses: number[], text: string) =>
    addresses.map((at): [number, string] => [at, text]);
  const patches = [
    ...Array.from(image.pointers, ([at, to]): [number, string] => [at, `.quad image+${to}`]),
    ...each(isTraced ? [] : hooks, 'jmp declassify_for_image'),
    ...each(disabled ? addressesOf(image, disabled) : [], 'ret'),
  ];
  const entries = image.functions.flatMap(({ name, address, build }) => {
    const place = isTraced ? labelOf(address) : `image+${address}`;
    const isEntry = ENTRY_POINTS.some((entry) => name === `${build}_${entry}`);
    return isEntry ? [`.globl ${name}`, `.set ${name}, ${place}`] : [];
  });
  return [
    ...withPatches(image, patches),
    ...(isTraced ? instrumentImage(image, new Map(each(hooks, 'declassify_for_image'))) : []),
    ...entries,
    '.section .note.GNU-stack, "", %progbits\n',
  ].join('\n');
}

/** The object is cached by content. */
async function assemble(text: string, isArm: boolean): Promise<string> {
  const macros = readFileSync(
    fromRoot(`tests/evidence/harness/trace_${isArm ? 'arm64' : 'x64'}.s`),
  );
  const key = createHash('sha256').update(text).update(macros).digest('hex').slice(0, 20);
  const object = fromRoot('build/objects', `image-${key}.o`);
  if (existsSync(object)) return object;
  const target = `--target=${isArm ? 'aarch64' : 'x86_64'}-linux-gnu`;
  await writeAtomically(object, async (temporary) => {
    writeFileSync(`${temporary}.s`, text);
    await run(await llvmTool('clang'), [
      '--no-default-config',
      target,
      '-c',
      `${temporary}.s`,
      '-o',
      temporary,
    ]);
    rmSync(`${temporary}.s`);
  });
  return object;
}

function toolchainFor({ isArm, isWindows }: Image): Toolchain {
  return {
    compiler: tool(isArm ? ARM_COMPILER : 'gcc'),
    flags: isWindows ? ['-DWINDOWS_IMAGE'] : [],
    linkFlags: [isArm ? '-static' : '-no-pie'],
  };
}

/** A command for `replay`. `disabled` names a function that is to return at once. */
export async function imageReplay(
  image: Image,
  build: BuildName,
  observer: Observer,
  disabled?: string,
): Promise<string[]> {
  const toolchain = toolchainFor(image);
  const object = await assemble(assemblyFor(image, observer, disabled), image.isArm);
  const program = await link(toolchain, `${observer}-${build}-${basename(object, '.o')}`, [
    ...(await compileHarness(toolchain, `observe_${observer}`, 'image')),
    object,
    ...ENTRY_POINTS.map((entry) => `-Wl,--defsym=image_${entry}=${build}_${entry}`),
  ]);
  return isEmulated(build) ? [...onArm(build), program] : [program];
}
