import type { SchemeDefinition } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { ParameterSet } from './definition.js';
import type { E8Set, RingSet } from './parameters.js';

/** A parameter set of the Ring-LWE engine. `docs/reference/formats.md` says what each number does. */
export type RingRow<Name extends string = string> = readonly [
  name: Name,
  /** Separates this set's hashes from every other's. 0 selects the NIST submission's format. */
  id: number,
  n: number,
  q: number,
  etaSecret: number,
  etaError: number,
  /** Bits kept per coefficient of u; 0 if u travels whole. */
  du: number,
  /** Bits kept per coefficient of v. */
  dv: number,
  /** Bytes of the message and of the shared secret. */
  kappa: number,
];

export type Form = 'CPA' | 'CCA';

const SEED_BYTES = 32;
const TAG_BYTES = 32;

export function ringScheme<Name extends string>(
  [name, id, n, q, etaSecret, etaError, du, dv, kappa]: RingRow<Name>,
  construction: Construction,
  form: Form,
): SchemeDefinition<`${Name}-${Form}`> {
  const cca = form === 'CCA';
  const polynomial = (n * Math.ceil(Math.log2(q))) / 8;
  const publicKey = polynomial + SEED_BYTES;
  const encryption = (du ? (n * du) / 8 : polynomial) + (n * dv) / 8;
  return {
    name: `${name}-${form}`,
    status: 'research',
    reusable: cca,
    lengths: {
      publicKey,
      secretKey: cca ? polynomial + publicKey + 2 * kappa : polynomial,
      ciphertext: cca ? encryption + TAG_BYTES : encryption,
      sharedSecret: kappa,
      seed: cca ? 2 * kappa : kappa,
      coins: kappa,
    },
    construction,
    parameters: [id, Number(cca), n, q, etaSecret, etaError, du, dv, kappa],
  };
}

/** Each row gives two schemes: single-use (CPA) and reusable (CCA). */
export function ringSchemes<Name extends string>(
  rows: readonly RingRow<Name>[],
  construction: Construction,
): SchemeDefinition<`${Name}-${Form}`>[] {
  return rows.flatMap((row) => [
    ringScheme(row, construction, 'CPA'),
    ringScheme(row, construction, 'CCA'),
  ]);
}

/** A row's schemes, with every column that bears on their failure rate or security. */
export function ringSet(row: RingRow, construction: Construction): ParameterSet {
  const [, , n, q, etaSecret, etaError, du, dv] = row;
  const lattice: RingSet | E8Set =
    construction === Construction.AkcnE8
      ? { kind: 'e8', n, q, eta: etaSecret, etaError, du, dv }
      : { kind: 'ring', n, q, etaSecret, etaError, du, t: 2 ** dv };
  return { schemes: ringSchemes([row], construction), lattice };
}
