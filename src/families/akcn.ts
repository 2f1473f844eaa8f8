import type { Family } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { SchemeGroup } from './definition.js';
import { type RingRow, ringSchemes, ringSet } from './ring.js';

/** Tables I to III of Jin, Shen and Zhao, "Compact and Flexible KEM from Ideal Lattice". */
export const akcnRows = [
  // name, id, n, q, etaSecret, etaError, du, dv, kappa
  ['AKCN-E8-512-Q12289-S', 13, 512, 12289, 14, 14, 11, 4, 32],
  ['AKCN-E8-512-Q12289-E', 14, 512, 12289, 8, 8, 10, 4, 32],
  ['AKCN-E8-512-Q12289-C', 15, 512, 12289, 8, 8, 10, 3, 32],
  ['AKCN-E8-1024-Q12289-S', 16, 1024, 12289, 10, 10, 12, 4, 64],
  ['AKCN-E8-1024-Q12289-E', 17, 1024, 12289, 8, 8, 11, 4, 64],
  ['AKCN-E8-1024-Q12289-C', 18, 1024, 12289, 4, 4, 11, 3, 64],
  ['AKCN-E8-512-Q7681', 19, 512, 7681, 6, 6, 10, 3, 32],
  ['AKCN-E8-640-Q7681', 20, 640, 7681, 6, 6, 10, 3, 40],
  ['AKCN-E8-768-Q7681', 21, 768, 7681, 4, 4, 10, 3, 48],
  ['AKCN-E8-1024-Q7681', 22, 1024, 7681, 4, 4, 10, 4, 64],
  ['AKCN-E8-1024-Q7681-S', 23, 1024, 7681, 6, 6, 11, 4, 64],
  ['AKCN-E8-1024-Q7681-C', 24, 1024, 7681, 2, 2, 10, 3, 64],
  ['AKCN-E8-512-Q3329', 25, 512, 3329, 3, 3, 10, 3, 32],
  ['AKCN-E8-1024-Q3329', 26, 1024, 3329, 2, 2, 10, 3, 64],
] as const satisfies readonly RingRow[];

export type AkcnName = `${(typeof akcnRows)[number][0]}-${'CPA' | 'CCA'}`;

export const akcnFamily: Family<AkcnName> = {
  name: 'akcn',
  schemes: /* @__PURE__ */ ringSchemes(akcnRows, Construction.AkcnE8),
  scalar: () => import('../../wasm/akcn.scalar.wasm'),
};

export function akcnGroup(): SchemeGroup {
  return {
    id: 'akcn',
    label: 'AKCN-E8',
    summary: 'Ring-LWE that corrects errors with the E8 lattice.',
    sets: akcnRows.map((row) => ringSet(row, Construction.AkcnE8)),
  };
}
