// The families together. Each list is apart from the others, so that a bundle takes only its own.
import type { WasmImport } from '../backends/wasm.js';
import { akcnFamily, akcnGroup } from './akcn.js';
import type { Family, SchemeDefinition, SchemeGroup, Uses } from './definition.js';
import { frodoFamily, frodoGroup, frodoKemGroup, frodoUses } from './frodo.js';
import { hybridFamily, hybridGroup, hybridUses } from './hybrid.js';
import { mlKemFamily, mlKemGroup, mlKemUses } from './ml-kem.js';
import { newHopeFamily, newHopeGroup } from './newhope.js';
import { nistHybridFamily, nistHybridUses } from './nist-hybrid.js';

/** Each family with its SIMD module, which the family's own entry point imports statically. */
export const families = [
  [hybridFamily, () => import('../../wasm/hybrid.simd.wasm')],
  [nistHybridFamily, () => import('../../wasm/nist-hybrid.simd.wasm')],
  [mlKemFamily, () => import('../../wasm/ml-kem.simd.wasm')],
  [frodoFamily, () => import('../../wasm/frodo.simd.wasm')],
  [newHopeFamily, () => import('../../wasm/newhope.simd.wasm')],
  [akcnFamily, () => import('../../wasm/akcn.simd.wasm')],
] as const satisfies readonly (readonly [Family, WasmImport])[];

/** The name of a scheme in `schemes`. */
export type SchemeName = (typeof families)[number][0]['schemes'][number]['name'];

/** A named scheme, or its generic hybrid with X25519. Case is ignored at run time. */
export type KemName = SchemeName | `X25519+${SchemeName}`;

export const allSchemes = /* @__PURE__ */ families.flatMap(
  ([{ schemes }]): readonly SchemeDefinition<SchemeName>[] => schemes,
);

/** The schemes that state any `Uses`. */
export function allUses(): [SchemeName, Uses][] {
  return [...mlKemUses(), ...hybridUses(), ...nistHybridUses(), ...frodoUses()];
}

export function allGroups(): SchemeGroup[] {
  return [hybridGroup(), mlKemGroup(), frodoKemGroup(), newHopeGroup(), akcnGroup(), frodoGroup()];
}
