import type { Family, SchemeDefinition } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { ParameterSet, SchemeGroup, Uses } from './definition.js';

/** FIPS 203, Table 2, with the OIDs of RFC 9935. All have n = 256, q = 3329 and eta2 = 2. */
export const mlKemRows = [
  // name, rank k, eta1, du, dv, HPKE id, last arc of the OID, JOSE's suite
  ['ML-KEM-512', 2, 3, 10, 4, 0x40, 1],
  ['ML-KEM-768', 3, 2, 10, 4, 0x41, 2, 12],
  ['ML-KEM-1024', 4, 2, 11, 5, 0x42, 3, 13],
] as const;

type MlKemRow = (typeof mlKemRows)[number];
export type MlKemName = MlKemRow[0];

export function mlKemScheme([name, rank, eta1, du, dv]: MlKemRow): SchemeDefinition<MlKemName> {
  return {
    name,
    aliases: [`MLKEM${256 * rank}`],
    status: 'standard',
    reusable: true,
    lengths: {
      publicKey: 384 * rank + 32,
      secretKey: 768 * rank + 96,
      ciphertext: 32 * (du * rank + dv),
      sharedSecret: 32,
      seed: 64,
      coins: 32,
    },
    construction: Construction.MlKem,
    parameters: [rank, eta1, du, dv],
    storedAsSeed: true,
  };
}

export const mlKemFamily: Family<MlKemName> = {
  name: 'ml-kem',
  schemes: /* @__PURE__ */ mlKemRows.map(mlKemScheme),
  scalar: () => import('../../wasm/ml-kem.scalar.wasm'),
};

/** The names by which JOSE's draft for post-quantum HPKE labels the keys of one suite. */
export function joseNames(suite: number | undefined): string[] {
  return suite ? [`HPKE-${suite}`, `HPKE-${suite}-KE`] : [];
}

export function mlKemUses(): [MlKemName, Uses][] {
  return mlKemRows.map(([name, rank, , , , hpkeId, arc, suite]) => [
    name,
    {
      hpkeId,
      der: { oid: `2.16.840.1.101.3.4.4.${arc}`, secret: 'choice' },
      jwkNames: [name, `MLKEM${256 * rank}`, ...joseNames(suite)],
    },
  ]);
}

/** The parameter set of a row, or of `hybrids` that have it as their post-quantum half. */
export function mlKemSet(row: MlKemRow, hybrids?: readonly SchemeDefinition[]): ParameterSet {
  const [name, rank, eta1, du, dv] = row;
  const lattice = { kind: 'module', rank, eta1, du, dv } as const;
  return hybrids
    ? { schemes: hybrids, lattice, latticePart: name }
    : { schemes: [mlKemScheme(row)], lattice };
}

export function mlKemGroup(): SchemeGroup {
  return {
    id: 'ml-kem',
    label: 'ML-KEM',
    summary: 'Module-LWE, as standardised in FIPS 203.',
    sets: mlKemRows.map((row) => mlKemSet(row)),
  };
}
