import type { Family, SchemeDefinition } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { SchemeGroup, Uses } from './definition.js';
import { joseNames, mlKemRows, mlKemScheme, mlKemSet } from './ml-kem.js';
import { nistHybridSets } from './nist-hybrid.js';

export type HybridName = 'X-Wing' | 'X25519MLKEM768';

export function hybridSchemes(): SchemeDefinition<HybridName>[] {
  const { parameters } = mlKemScheme(mlKemRows[1]);
  return [
    {
      name: 'X-Wing', // draft-connolly-cfrg-xwing-kem-10
      aliases: ['XWing', 'MLKEM768-X25519'],
      status: 'standard',
      reusable: true,
      lengths: {
        publicKey: 1216,
        secretKey: 32,
        ciphertext: 1120,
        sharedSecret: 32,
        seed: 32,
        coins: 64,
      },
      construction: Construction.XWing,
      parameters,
      storedAsSeed: true,
    },
    {
      name: 'X25519MLKEM768', // RFC 10024
      status: 'standard',
      reusable: true,
      lengths: {
        publicKey: 1216,
        secretKey: 2432,
        ciphertext: 1120,
        sharedSecret: 64,
        seed: 96,
        coins: 64,
      },
      construction: Construction.X25519MlKem768,
      parameters,
    },
  ];
}

export const hybridFamily: Family<HybridName> = {
  name: 'hybrid',
  schemes: /* @__PURE__ */ hybridSchemes(),
  scalar: () => import('../../wasm/hybrid.scalar.wasm'),
};

export function hybridUses(): [HybridName, Uses][] {
  return [
    [
      'X-Wing',
      {
        hpkeId: 0x647a,
        der: { oid: '1.3.6.1.4.1.62253.25722', secret: 'seed' },
        jwkNames: ['MLKEM768-X25519', ...joseNames(9)],
        age: true,
      },
    ],
    ['X25519MLKEM768', { malleable: true }],
  ];
}

export function hybridGroup(): SchemeGroup {
  return {
    id: 'hybrid',
    label: 'Hybrid',
    summary: 'ML-KEM with an elliptic curve: secure while either one holds.',
    sets: [mlKemSet(mlKemRows[1], hybridSchemes()), ...nistHybridSets()],
  };
}

/** Bare X25519 in the shape of a KEM. It is half of the generic hybrid, and no public scheme. */
export const bareX25519 = { name: 'X25519', construction: Construction.X25519, parameters: [] };
