import { Construction, type SchemeDefinition } from './definition.js';

/** FIPS 203, Table 2. All have n = 256, q = 3329 and eta2 = 2. */
export const mlKemRows = [
  // name, rank k, eta1, du, dv
  ['ML-KEM-512', 2, 3, 10, 4],
  ['ML-KEM-768', 3, 2, 10, 4],
  ['ML-KEM-1024', 4, 2, 11, 5],
] as const;

type MlKemRow = (typeof mlKemRows)[number];
export type MlKemName = MlKemRow[0];

export function mlKemScheme([name, rank, eta1, du, dv]: MlKemRow): SchemeDefinition<MlKemName> {
  return {
    name,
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

export const mlKemSchemes = mlKemRows.map(mlKemScheme);
