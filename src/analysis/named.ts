import { akcnRows } from '../schemes/akcn.js';
import { allSchemes } from '../schemes/catalog.js';
import { frodoKemRows, frodoRows } from '../schemes/frodo.js';
import { hybridSchemes, nestedHybridError } from '../schemes/hybrid.js';
import { findScheme, innerSchemeName } from '../schemes/lookup.js';
import { mlKemRows } from '../schemes/ml-kem.js';
import { newHopeRows, usenixRows } from '../schemes/newhope.js';
import { e8Figures } from './e8.js';
import { shippedBound } from './e8-shipped.js';
import { frodoFigures, thresholdWeights } from './frodo.js';
import { mlKemFigures } from './ml-kem.js';
import { reconciliationFigures } from './reconciliation.js';
import { repetitionFigures } from './repetition.js';
import type { Analysis, E8Parameters, LatticeFigures, Sizes } from './types.js';

const X25519_BYTES = 32;
const HYBRID_SECRET_BYTES = 32;
const STANDARD_HYBRID_PART = 'ML-KEM-768';

type FrodoSetName = (typeof frodoRows)[number][0] | `FrodoKEM-${(typeof frodoKemRows)[number][0]}`;

/** The Gaussian that each noise table was fitted to, and the order at which the two are compared. */
const GAUSSIANS: Record<FrodoSetName, readonly [variance: number, renyiOrder: number]> = {
  'Frodo-Challenge': [1.25, 20],
  'Frodo-Classical': [1, 5],
  'Frodo-Recommended': [1.75, 100],
  'Frodo-Paranoid': [1.75, 500],
  'FrodoKEM-640': [2.8 ** 2, 200],
  'FrodoKEM-976': [2.3 ** 2, 500],
  'FrodoKEM-1344': [1.4 ** 2, 1000],
};

type SetEntry = readonly [name: string, compute: () => LatticeFigures];

function frodoEntry(
  kind: 'frodo' | 'frodokem',
  name: FrodoSetName,
  [n, logQ, bitsPerEntry, thresholds]: readonly [number, number, number, readonly number[]],
): SetEntry {
  const [variance, renyiOrder] = GAUSSIANS[name];
  const noise = thresholdWeights(thresholds);
  const sigma = Math.sqrt(variance);
  return [
    name,
    () => frodoFigures({ kind, n, q: 2 ** logQ, bitsPerEntry, noise, sigma, renyiOrder }),
  ];
}

function parameterSets(): SetEntry[] {
  return [
    ...mlKemRows.map(
      ([name, rank, eta1, du, dv]): SetEntry => [name, () => mlKemFigures(rank, eta1, du, dv)],
    ),
    ...frodoRows.map(([name, n, logQ, bits, noise]) =>
      frodoEntry('frodo', name, [n, logQ, bits, noise]),
    ),
    ...frodoKemRows.map((row) => frodoEntry('frodokem', `FrodoKEM-${row[0]}`, row)),
    ...usenixRows.map(([name, n, eta]): SetEntry => [name, () => reconciliationFigures(n, eta)]),
    ...newHopeRows.map(
      ([name, , n, q, etaSecret, etaError, , dv]): SetEntry => [
        name,
        () => repetitionFigures({ kind: 'ring', n, q, etaSecret, etaError, t: 2 ** dv }, true),
      ],
    ),
    ...akcnRows.map(([name, , n, q, eta, , du, dv]): SetEntry => {
      const set: E8Parameters = { kind: 'e8', n, q, eta, du, dv };
      return [name, () => e8Figures(set, shippedBound(set))];
    }),
  ];
}

const computed = new Map<string, LatticeFigures>();

/** Forms that differ only in hashing, salt or how the public part is expanded share their figures. */
function latticeFigures(schemeName: string): LatticeFigures {
  const setName = schemeName.replace(/^e(?=Frodo)|-(CPA|CCA|AES|SHAKE|Tor)$/g, '');
  const figures = computed.get(setName) ?? (new Map(parameterSets()).get(setName) as SetEntry[1])();
  computed.set(setName, figures);
  return figures;
}

export function namedFigures(
  name: string,
): LatticeFigures & Pick<Analysis, 'name' | 'latticePart' | 'sizes'> {
  const innerName = innerSchemeName(name);
  if (innerSchemeName(innerName) !== undefined) throw nestedHybridError(name);
  const scheme = findScheme(innerName ?? name, allSchemes);
  const isHybrid = hybridSchemes.some((hybrid) => hybrid.name === scheme.name);
  const latticePart = isHybrid ? STANDARD_HYBRID_PART : scheme.name;
  const figures = latticeFigures(latticePart);
  const { publicKey, ciphertext, sharedSecret } = scheme.lengths;
  if (innerName === undefined) {
    const sizes = { publicKey, ciphertext, sharedSecret };
    return { name: scheme.name, ...(isHybrid && { latticePart }), sizes, ...figures };
  }
  const sizes: Sizes = {
    publicKey: publicKey + X25519_BYTES,
    ciphertext: ciphertext + X25519_BYTES,
    sharedSecret: HYBRID_SECRET_BYTES,
  };
  return { name: `X25519+${scheme.name}`, latticePart, sizes, ...figures };
}
