import type { Family, SchemeDefinition } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { ParameterSet, SchemeGroup } from './definition.js';
import { type RingRow, ringSchemes, ringSet } from './ring.js';

/** The reconciliation scheme of Alkim, Ducas, Pöppelmann and Schwabe (2016), with q = 12289. */
export const usenixRows = [
  // name, n, noise parameter k, constant-time expansion of the public polynomial
  ['NewHope-USENIX', 1024, 16, false],
  ['NewHope-USENIX-Tor', 1024, 16, true],
  ['JarJar', 512, 24, false],
] as const;

/**
 * The first two are the NIST round-2 submission, version 1.1. The others are Table III of Plantard,
 * Sipasseuth, Susilo and Zucca, "Tight bound on NewHope failure probability".
 */
export const newHopeRows = [
  // name, id, n, q, etaSecret, etaError, du, dv, kappa
  ['NewHope-512', 0, 512, 12289, 8, 8, 0, 3, 32],
  ['NewHope-1024', 0, 1024, 12289, 8, 8, 0, 3, 32],
  ['NewHope-512-Q7681', 1, 512, 7681, 5, 5, 0, 2, 32],
  ['NewHope-512-Q3329', 2, 512, 3329, 2, 2, 0, 2, 32],
  ['NewHope-512-Q2017', 3, 512, 2017, 2, 2, 0, 3, 32],
  ['NewHope-512-Q1601', 4, 512, 1601, 1, 3, 0, 3, 32],
  ['NewHope-512-Q1409', 5, 512, 1409, 1, 2, 0, 3, 32],
  ['NewHope-512-Q769', 6, 512, 769, 1, 1, 0, 5, 32],
  ['NewHope-1024-Q7681', 7, 1024, 7681, 5, 5, 0, 2, 32],
  ['NewHope-1024-Q3329', 8, 1024, 3329, 2, 2, 0, 2, 32],
  ['NewHope-1024-Q2017', 9, 1024, 2017, 2, 2, 0, 3, 32],
  ['NewHope-1024-Q1601', 10, 1024, 1601, 1, 3, 0, 3, 32],
  ['NewHope-1024-Q1409', 11, 1024, 1409, 1, 2, 0, 3, 32],
  ['NewHope-1024-Q769', 12, 1024, 769, 1, 1, 0, 5, 32],
] as const satisfies readonly RingRow[];

type UsenixRow = (typeof usenixRows)[number];

function usenixScheme([name, n, k, tor]: UsenixRow): SchemeDefinition<UsenixRow[0]> {
  const polynomial = (14 * n) / 8;
  return {
    name,
    status: 'research',
    reusable: false,
    lengths: {
      publicKey: polynomial + 32,
      secretKey: polynomial,
      ciphertext: polynomial + n / 4,
      sharedSecret: 32,
      seed: 64,
      coins: 32,
    },
    construction: Construction.NewHopeUsenix,
    parameters: [n, k, Number(tor)],
  };
}

export type NewHopeName = UsenixRow[0] | `${(typeof newHopeRows)[number][0]}-${'CPA' | 'CCA'}`;

function newHopeSchemes(): SchemeDefinition<NewHopeName>[] {
  return [...usenixRows.map(usenixScheme), ...ringSchemes(newHopeRows, Construction.NewHope)];
}

export const newHopeFamily: Family<NewHopeName> = {
  name: 'newhope',
  schemes: /* @__PURE__ */ newHopeSchemes(),
  scalar: () => import('../../wasm/newhope.scalar.wasm'),
};

function usenixSet(row: UsenixRow): ParameterSet {
  const [, n, eta] = row;
  return { schemes: [usenixScheme(row)], lattice: { kind: 'reconciliation', n, eta } };
}

export function newHopeGroup(): SchemeGroup {
  return {
    id: 'newhope',
    label: 'NewHope',
    summary: 'Ring-LWE with binomial noise.',
    sets: [
      ...usenixRows.map(usenixSet),
      ...newHopeRows.map((row) => ringSet(row, Construction.NewHope)),
    ],
  };
}
