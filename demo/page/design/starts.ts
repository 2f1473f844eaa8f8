// The sets that the Design view starts from.
import type { CustomParameters } from 'lattice-kem/analysis';
import { isKind } from '../../../src/analysis/fields.js';
import { allGroups } from '../../../src/families/catalog.js';
import type { Scheme } from '../../common/families.js';

export interface Start {
  name: string;
  status: Scheme['status'];
  parameters: CustomParameters;
}

/** The papers' sets fail too rarely to see. These fail often enough to count. */
const WEAKENED: Record<string, CustomParameters> = {
  'NewHope, weakened': { kind: 'ring', n: 512, q: 1601, etaSecret: 8, etaError: 10, t: 8 },
  'AKCN-E8, weakened': { kind: 'e8', n: 512, q: 1601, eta: 10, du: 9, dv: 3 },
  'Frodo, weakened': { kind: 'frodo', n: 64, q: 2048, bitsPerEntry: 4, noise: [88, 61, 20, 3] },
};

/** The named sets that custom parameters can describe, each under its first scheme's name. */
export function startingGroups(): { label: string; starts: Start[] }[] {
  const papers = allGroups().map(({ label, sets }) => ({
    label,
    starts: sets.flatMap(({ schemes: [scheme], lattice }): Start[] =>
      scheme && isKind(lattice.kind)
        ? [{ name: scheme.name, status: scheme.status, parameters: lattice as CustomParameters }]
        : [],
    ),
  }));
  const weakened = Object.entries(WEAKENED).map(
    ([name, parameters]): Start => ({ name, status: 'insecure', parameters }),
  );
  return [
    ...papers.filter(({ starts }) => starts.length),
    { label: 'Made to fail', starts: weakened },
  ];
}
