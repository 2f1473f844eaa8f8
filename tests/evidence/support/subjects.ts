import { PARAMETER_WORDS } from '../../../src/core/kernel.js';
import type { SchemeDefinition } from '../../../src/core/scheme.js';
import { allSchemes } from '../../../src/families/catalog.js';
import { Construction } from '../../../src/families/constructions.js';
import { bareX25519 } from '../../../src/families/hybrid.js';
import { customScheme } from '../../../src/research/definition.js';

/** What a kernel is told of a scheme. */
export type Subject = Pick<SchemeDefinition, 'name' | 'construction' | 'parameters'>;

/** No named scheme has products so long that their sums must be folded. */
const folding = customScheme({ kind: 'ring', n: 1024, q: 12097, etaSecret: 8, etaError: 8, t: 8 });

/** Every named scheme, that one, and the bare X25519 that `X25519+<name>` adds to a scheme. */
export const subjects: readonly Subject[] = [...allSchemes, folding, bareX25519];

/** Unstructured lattices take a hundred times as long as the rest. */
export function isSlow({ construction }: Subject): boolean {
  return construction === Construction.Frodo || construction === Construction.FrodoKem;
}

function bringsNewValue(subject: Subject, index: number): boolean {
  const earlier = subjects
    .slice(0, index)
    .filter(({ construction }) => construction === subject.construction);
  return subject.parameters.some((value, position) =>
    earlier.every(({ parameters }) => parameters[position] !== value),
  );
}

/** For checks that slow the code down: all fast schemes, and each parameter value of the slow. */
export const affordableSubjects: readonly Subject[] = subjects.filter(
  (subject, index) => !isSlow(subject) || bringsNewValue(subject, index),
);

const SMALLEST_SLOW = ['Frodo-Challenge', 'FrodoKEM-640-AES', 'eFrodoKEM-640-SHAKE'];

/** For emulation and the short run of the fuzzer: of the slow, only enough to reach every kernel. */
export const smallSubjects: readonly Subject[] = subjects.filter(
  (subject) => !isSlow(subject) || SMALLEST_SLOW.includes(subject.name),
);

/** The `scheme_row` of harness/harness.h. It starts as a `kem_context` does. */
export function encodeRow({ construction, parameters }: Subject): Uint8Array {
  const row = new Uint16Array(PARAMETER_WORDS + 2);
  row.set(parameters);
  row[PARAMETER_WORDS] = construction;
  return new Uint8Array(row.buffer);
}

export const PARAMETER_BYTES = 2 * PARAMETER_WORDS;
