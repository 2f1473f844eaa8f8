import { Construction, type SchemeDefinition } from './definition.js';

/** A 15-bit random value gives a noise sample whose magnitude counts the thresholds below it. */
const D1 = [11263, 26879, 31999];
const D2 = [12559, 28399, 32367, 32751];
const D3 = [9647, 24351, 30847, 32511, 32751];
const D4 = [9651, 24351, 30841, 32500, 32745, 32766];
const CHI_640 = [4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766];
const CHI_976 = [5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766];
const CHI_1344 = [9142, 23462, 30338, 32361, 32725, 32765];

/** The key exchange of Bos and others (CCS 2016), Tables 1 and 2 of the revised paper. */
export const frodoRows = [
  // name, n, log2 q, key bits per entry, noise, status
  ['Frodo-Challenge', 352, 11, 1, D1, 'insecure'],
  ['Frodo-Classical', 592, 12, 2, D2, 'research'],
  ['Frodo-Recommended', 752, 15, 4, D3, 'research'],
  ['Frodo-Paranoid', 864, 15, 4, D4, 'research'],
] as const;

/** draft-longa-cfrg-frodokem. Each row is salted or not, with its matrix from AES or SHAKE. */
export const frodoKemRows = [
  // n, log2 q, message bits per entry, noise
  [640, 15, 2, CHI_640],
  [976, 16, 3, CHI_976],
  [1344, 16, 4, CHI_1344],
] as const;

type FrodoRow = (typeof frodoRows)[number];
type FrodoKemRow = (typeof frodoKemRows)[number];
type Variant = 'FrodoKEM' | 'eFrodoKEM';
type Generator = 'AES' | 'SHAKE';
export type FrodoName = FrodoRow[0] | `${Variant}-${FrodoKemRow[0]}-${Generator}`;

function frodoScheme([name, n, logQ, bits, noise, status]: FrodoRow): SchemeDefinition<FrodoName> {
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

function frodoKemScheme(
  [n, logQ, bits, noise]: FrodoKemRow,
  variant: Variant,
  generator: Generator,
): SchemeDefinition<FrodoName> {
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

export const frodoSchemes: readonly SchemeDefinition<FrodoName>[] = [
  ...frodoRows.map(frodoScheme),
  ...(['FrodoKEM', 'eFrodoKEM'] as const).flatMap((variant) =>
    frodoKemRows.flatMap((row) => [
      frodoKemScheme(row, variant, 'AES'),
      frodoKemScheme(row, variant, 'SHAKE'),
    ]),
  ),
];
