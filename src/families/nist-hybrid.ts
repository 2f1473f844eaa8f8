import type { Family, SchemeDefinition } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { ParameterSet, Uses } from './definition.js';
import { joseNames, mlKemRows, mlKemScheme, mlKemSet } from './ml-kem.js';

/** draft-irtf-cfrg-concrete-hybrid-kems, with the ids of draft-ietf-hpke-pq. */
const rows = [
  // name, row of ML-KEM, the curve's bits, bytes to find a scalar in, HPKE id, JOSE's suite
  ['MLKEM768-P256', 1, 256, 128, 0x50, 8],
  ['MLKEM1024-P384', 2, 384, 48, 0x51, 10],
] as const;

type Row = (typeof rows)[number];
export type NistHybridName = Row[0];

function scheme([name, mlKemRow, bits, scalarCoins]: Row): SchemeDefinition<NistHybridName> {
  const { lengths, parameters } = mlKemScheme(mlKemRows[mlKemRow]);
  const point = 1 + 2 * (bits / 8);
  return {
    name,
    status: 'standard',
    reusable: true,
    lengths: {
      publicKey: lengths.publicKey + point,
      secretKey: 32,
      ciphertext: lengths.ciphertext + point,
      sharedSecret: 32,
      seed: 32,
      coins: lengths.coins + scalarCoins,
    },
    construction: Construction.NistHybrid,
    parameters: [bits, ...parameters],
    storedAsSeed: true,
  };
}

export const nistHybridSchemes = (): SchemeDefinition<NistHybridName>[] => rows.map(scheme);

export const nistHybridFamily: Family<NistHybridName> = {
  name: 'nist-hybrid',
  schemes: /* @__PURE__ */ nistHybridSchemes(),
  scalar: () => import('../../wasm/nist-hybrid.scalar.wasm'),
};

export function nistHybridUses(): [NistHybridName, Uses][] {
  return rows.map(([name, , , , hpkeId, suite]) => [
    name,
    { hpkeId, jwkNames: [name, ...joseNames(suite)] },
  ]);
}

export function nistHybridSets(): ParameterSet[] {
  return rows.map((row) => mlKemSet(mlKemRows[row[1]], [scheme(row)]));
}
