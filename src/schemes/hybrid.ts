import { KemError, quote } from '../errors.js';
import { Construction, type SchemeDefinition } from './definition.js';
import { mlKemRows, mlKemScheme } from './ml-kem.js';

export type HybridName = 'X-Wing' | 'X25519MLKEM768';

const { parameters } = mlKemScheme(mlKemRows[1]);

export const hybridSchemes: readonly SchemeDefinition<HybridName>[] = [
  {
    name: 'X-Wing', // draft-connolly-cfrg-xwing-kem-10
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
    name: 'X25519MLKEM768', // draft-ietf-tls-ecdhe-mlkem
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

/** Bare X25519 in the shape of a KEM. It is half of the generic hybrid, and no public scheme. */
export const bareX25519 = { name: 'X25519', construction: Construction.X25519, parameters: [] };

export function nestedHybridError(name: string): KemError {
  return new KemError(
    'ERR_UNSUPPORTED_SCHEME',
    `Expected X25519 to be added to a scheme once, got ${quote(name)}. Generic hybrids do not nest.`,
  );
}
