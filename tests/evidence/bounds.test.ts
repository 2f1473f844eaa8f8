// Runs native/x25519/ once over intervals, in each form of the field that ships. See ./bounds/.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUILDS, TARGETS } from '../../scripts/lib/addon-targets.js';
import { EMSCRIPTEN_FLAGS, llvmTool, WASM_VARIANTS } from '../../scripts/lib/compile.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';

const FOLDER = 'tests/evidence/bounds';

const shipped = [
  ...Object.entries(WASM_VARIANTS).map(([name, flags]) => [name, [...EMSCRIPTEN_FLAGS, ...flags]]),
  ...Object.values(TARGETS).flatMap(({ flags, builds }) =>
    builds.map((name) => [name, [...flags, ...BUILDS[name], '-ffreestanding', '-nostdlibinc']]),
  ),
];

/** The form of the field that the real headers choose under a build's flags. */
async function formOf(flags) {
  const read = async (...more) => {
    const args = [...flags, ...more, '-Inative', '-E', 'tests/evidence/harness/field_form.c'];
    return /form\[\] = \{(\d)\D+(\d+)\D+(\d)/.exec(await run(await llvmTool('clang'), args));
  };
  const [[, lanes, bits, signed], [, widest]] = [await read(), await read('-DWIDEST_LANES')];
  return `FORM_LANES=${lanes} FORM_WIDEST_LANES=${widest} MULTIPLIER_BITS=${bits} SIGNED_OPERANDS=${signed}`;
}

const forms = new Map();
for (const [name, flags] of shipped) {
  const form = await formOf(flags);
  forms.set(form, new Set(forms.get(form)).add(name));
}

/** Gives "proved", or the first fault. `edit` first changes one file of a copy of the sources. */
async function verdict(form, edit) {
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [sources, program] = [join(folder, 'x25519'), join(folder, 'proof')];
  cpSync(fromRoot('native/x25519'), sources, { recursive: true });
  if (edit) {
    const [file, from, to] = edit;
    const text = readFileSync(join(sources, file), 'utf8');
    expect(text).toContain(from);
    writeFileSync(join(sources, file), text.replace(from, to));
  }
  await run('clang', [
    ...['-x', 'c++', '-std=gnu++17', '-nostdinc++', '-fno-exceptions', '-fno-strict-aliasing'],
    ...['-Wall', '-Wextra', '-Werror', '-Wno-missing-braces', '-Wno-missing-field-initializers'],
    ...['-Wno-c99-designator', '-Wno-c++11-narrowing', '-ftrivial-auto-var-init=pattern'],
    ...['restrict=__restrict', ...form.split(' ')].map((definition) => `-D${definition}`),
    ...[FOLDER, folder, 'native'].map((path) => `-I${path}`),
    ...readdirSync(sources).flatMap((file) => (file.endsWith('.c') ? [join(sources, file)] : [])),
    ...[`${FOLDER}/main.c`, '-o', program],
  ]);
  return (await run(program, [])).trim();
}

const DROPPED_CARRIES = {
  32: [
    'ten_limbs.h',
    'out->limb[FIRST_COLUMN + 1] += keep_limb(out, FIRST_COLUMN, out->limb[FIRST_COLUMN] + carry);',
    'out->limb[FIRST_COLUMN] += carry;',
  ],
  52: [
    'element.h',
    'return operand_from_carry(',
    'return i == 3 ? operand_from(a->limb[i]) : operand_from_carry(',
  ],
};

describe.each([...forms].map(([form, names]) => [[...names].join(', '), form]))(
  'the field of %s',
  (_, form) => {
    test('keeps every product exact and every column in range, for all inputs', async () => {
      expect(await verdict(form)).toBe('proved');
    });

    test('is caught when it drops a carry', async () => {
      const edit = DROPPED_CARRIES[/BITS=(\d+)/.exec(form)[1]];
      expect(await verdict(form, edit)).toBe('a product passes its exact range');
    });
  },
);
