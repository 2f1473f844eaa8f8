import type { Family, SchemeDefinition } from '../core/scheme.js';
import { Construction } from './constructions.js';
import type { Lattice, SchemeGroup, Uses } from './definition.js';

/** A 15-bit random value gives a noise sample whose magnitude counts the thresholds below it. */
const D1 = [11263, 26879, 31999];
const D2 = [12559, 28399, 32367, 32751];
const D3 = [9647, 24351, 30847, 32511, 32751];
const D4 = [9651, 24351, 30841, 32500, 32745, 32766];
const CHI_640 = [4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766];
const CHI_976 = [5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766];
const CHI_1344 = [9142, 23462, 30338, 32361, 32725, 32765];

/** The variance of the Gaussian that a table was fitted to, and the Rényi order that compares them. */
type Fit = readonly [variance: number, renyiOrder: number];

/** The key exchange of Bos and others (CCS 2016), Tables 1 and 2 of the revised paper. */
export const frodoRows = [
  // name, n, log2 q, key bits per entry, noise, status, fit
  ['Frodo-Challenge', 352, 11, 1, D1, 'insecure', [1.25, 20]],
  ['Frodo-Classical', 592, 12, 2, D2, 'research', [1, 5]],
  ['Frodo-Recommended', 752, 15, 4, D3, 'research', [1.75, 100]],
  ['Frodo-Paranoid', 864, 15, 4, D4, 'research', [1.75, 500]],
] as const;

/** draft-longa-cfrg-frodokem. Each row is salted or not, with its matrix from AES or SHAKE. */
export const frodoKemRows = [
  // n, log2 q, message bits per entry, noise, fit, last arc of the salted SHAKE set's OID
  [640, 15, 2, CHI_640, [7.84, 200]],
  [976, 16, 3, CHI_976, [5.29, 500], 1],
  [1344, 16, 4, CHI_1344, [1.96, 1000], 2],
] as const;

const VARIANTS = ['FrodoKEM', 'eFrodoKEM'] as const;
const GENERATORS = ['AES', 'SHAKE'] as const;

type FrodoRow = (typeof frodoRows)[number];
type FrodoKemRow = (typeof frodoKemRows)[number];
type Variant = (typeof VARIANTS)[number];
type Generator = (typeof GENERATORS)[number];
export type FrodoName = FrodoRow[0] | `${Variant}-${FrodoKemRow[0]}-${Generator}`;

export function frodoScheme<Name extends string>([name, n, logQ, bits, noise, status]: readonly [
  Name,
  number,
  number,
  number,
  readonly number[],
  SchemeDefinition['status'],
  ...unknown[],
]): SchemeDefinition<Name> {
  return {
    name,
    status,
    reusable: false,
    lengths: {
      publicKey: 16 + n * logQ,
      secretKey: 8 * n,
      ciphertext: n * logQ + 8,
      sharedSecret: 8 * bits,
      seed: 32,
      coins: 32,
    },
    construction: Construction.Frodo,
    parameters: [n, logQ, bits, 0, 0, noise.length, ...noise],
  };
}

export function frodoKemScheme<N extends number>(
  [n, logQ, bits, noise]: readonly [N, number, number, readonly number[], ...unknown[]],
  variant: Variant,
  generator: Generator,
): SchemeDefinition<`${Variant}-${N}-${Generator}`> {
  const salted = variant === 'FrodoKEM';
  const secret = 8 * bits;
  const salt = 2 * secret;
  const publicKey = 16 + n * logQ;
  const matrices = (n + 8) * logQ;
  const other = `${salted ? 'eFrodoKEM' : 'FrodoKEM'}-${n}-${generator}`;
  return {
    name: `${variant}-${n}-${generator}`,
    status: 'standard',
    reusable: true,
    lengths: {
      publicKey,
      secretKey: 2 * secret + publicKey + 16 * n,
      ciphertext: salted ? matrices + salt : matrices,
      sharedSecret: secret,
      seed: (salted ? 3 : 2) * secret + 16,
      coins: salted ? secret + salt : secret,
    },
    construction: Construction.FrodoKem,
    parameters: [
      n,
      logQ,
      bits,
      Number(generator === 'SHAKE'),
      Number(salted),
      noise.length,
      ...noise,
    ],
    ciphertextHints: {
      [salted ? matrices : matrices + salt]:
        `that is the length of ${other}, the ${salted ? 'unsalted' : 'salted'} variant`,
    },
  };
}

/** Calls `make` for each variant, row and generator. */
function eachFrodoKem<Result>(
  make: (row: FrodoKemRow, variant: Variant, generator: Generator) => Result,
  rows: readonly FrodoKemRow[] = frodoKemRows,
): Result[] {
  return VARIANTS.flatMap((variant) =>
    rows.flatMap((row) => GENERATORS.map((generator) => make(row, variant, generator))),
  );
}

function frodoSchemes(): SchemeDefinition<FrodoName>[] {
  return [...frodoRows.map(frodoScheme<FrodoName>), ...eachFrodoKem(frodoKemScheme)];
}

export const frodoFamily: Family<FrodoName> = {
  name: 'frodo',
  schemes: /* @__PURE__ */ frodoSchemes(),
  scalar: () => import('../../wasm/frodo.scalar.wasm'),
};

/** The OIDs are those of draft-smyslov-lamps-frodokem-certificates, under ISO's arc. */
export function frodoUses(): [FrodoName, Uses][] {
  return eachFrodoKem(([n, , , , , firstArc], variant, generator) => {
    const unsalted = variant === 'eFrodoKEM';
    const arc = firstArc && firstArc + (unsalted ? 2 : 0) + (generator === 'AES' ? 4 : 0);
    const uses: Uses = {
      maxCiphertexts: unsalted ? 255 : undefined,
      der: arc ? { oid: `1.0.18033.2.2.7.${arc}`, secret: 'octets' } : undefined,
    };
    return [`${variant}-${n}-${generator}`, uses];
  });
}

/** The weights that a sampler's thresholds give to 16 random bits, one of which is the sign. */
export function thresholdWeights(thresholds: readonly number[]): number[] {
  return [...thresholds, 2 ** 15 - 1].map((threshold, magnitude) =>
    magnitude === 0 ? 2 * (threshold + 1) : threshold - (thresholds[magnitude - 1] as number),
  );
}

function frodoLattice(
  kind: 'frodo' | 'frodokem',
  [n, logQ, bitsPerEntry]: readonly [number, number, number],
  thresholds: readonly number[],
  [variance, renyiOrder]: Fit,
): Lattice {
  const noise = thresholdWeights(thresholds);
  return { kind, n, q: 2 ** logQ, bitsPerEntry, noise, sigma: Math.sqrt(variance), renyiOrder };
}

export function frodoKemGroup(): SchemeGroup {
  return {
    id: 'frodokem',
    label: 'FrodoKEM',
    summary: 'Plain LWE with no ring: cautious, and large.',
    sets: frodoKemRows.map((row) => {
      const [n, logQ, bits, noise, fit] = row;
      const lattice = frodoLattice('frodokem', [n, logQ, bits], noise, fit);
      return { schemes: eachFrodoKem(frodoKemScheme, [row]), lattice };
    }),
  };
}

export function frodoGroup(): SchemeGroup {
  return {
    id: 'frodo',
    label: 'Frodo',
    summary: 'The plain-LWE exchange of 2016 that FrodoKEM grew from.',
    sets: frodoRows.map((row) => {
      const [, n, logQ, bits, noise, , fit] = row;
      const lattice = frodoLattice('frodo', [n, logQ, bits], noise, fit);
      return { schemes: [frodoScheme(row)], lattice };
    }),
  };
}
