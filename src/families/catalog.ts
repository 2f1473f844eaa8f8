// The families together. Each list is apart from the others, so that a bundle takes only its own.
import type { WasmImport } from '../backends/shipped.js';
import type { Family } from '../core/scheme.js';
import { type AkcnName, akcnFamily, akcnGroup } from './akcn.js';
import type { SchemeGroup, Uses } from './definition.js';
import { type FrodoName, frodoFamily, frodoGroup, frodoKemGroup, frodoUses } from './frodo.js';
import { type HybridName, hybridFamily, hybridGroup, hybridUses } from './hybrid.js';
import { type MlKemName, mlKemFamily, mlKemGroup, mlKemUses } from './ml-kem.js';
import { type NewHopeName, newHopeFamily, newHopeGroup } from './newhope.js';
import { type NistHybridName, nistHybridFamily, nistHybridUses } from './nist-hybrid.js';

/** Each family with its SIMD module, which the family's own entry point imports statically. */
export const families: readonly (readonly [Family<SchemeName>, WasmImport])[] = [
  [hybridFamily, () => import('../../wasm/hybrid.simd.wasm')],
  [nistHybridFamily, () => import('../../wasm/nist-hybrid.simd.wasm')],
  [mlKemFamily, () => import('../../wasm/ml-kem.simd.wasm')],
  [frodoFamily, () => import('../../wasm/frodo.simd.wasm')],
  [newHopeFamily, () => import('../../wasm/newhope.simd.wasm')],
  [akcnFamily, () => import('../../wasm/akcn.simd.wasm')],
];

/** The name of a scheme in `schemes`. */
export type SchemeName =
  HybridName | NistHybridName | MlKemName | FrodoName | NewHopeName | AkcnName;

/** A named scheme, or its generic hybrid with X25519. Case is ignored at run time. */
export type KemName = SchemeName | `X25519+${SchemeName}`;

export const allSchemes = /* @__PURE__ */ families.flatMap(([{ schemes }]) => schemes);

/** The schemes that state any `Uses`. */
export function allUses(): [SchemeName, Uses][] {
  return [...mlKemUses(), ...hybridUses(), ...nistHybridUses(), ...frodoUses()];
}

export function allGroups(): SchemeGroup[] {
  return [hybridGroup(), mlKemGroup(), frodoKemGroup(), newHopeGroup(), akcnGroup(), frodoGroup()];
}
