import { cautionFor } from '../../common/cautions.js';
import { type Family, families, type Scheme } from '../../common/families.js';
import type { Attacker, Mark } from '../chart.js';
import type { Result } from '../jobs.js';

/** One scheme in the comparison. Results appear as the worker delivers them. */
export interface Row {
  readonly scheme: Scheme;
  readonly family: Family;
  readonly caution: string;
  /** The public key and the ciphertext together. */
  readonly bytes: number;
  analysis?: Result<'analyze'>;
  timing?: Result<'measure'>;
}

/** Named on the chart where there is room, by choice above (-1) or below (1) their marks. */
const LANDMARKS: Record<string, -1 | 1> = {
  'X-Wing': -1,
  'ML-KEM-512': 1,
  'ML-KEM-768': 1,
  'ML-KEM-1024': 1,
  'FrodoKEM-640-AES': 1,
  'FrodoKEM-976-AES': 1,
  'FrodoKEM-1344-AES': 1,
  'NewHope-USENIX': -1,
  'Frodo-Recommended': -1,
  'Frodo-Challenge': -1,
};

export function createRows(): Row[] {
  return families.flatMap((family) =>
    family.members.map((scheme) => {
      const { publicKey, ciphertext } = scheme.lengths;
      return { scheme, family, caution: cautionFor(scheme, family), bytes: publicKey + ciphertext };
    }),
  );
}

/** A row has no mark until it is analysed. */
export function marksOf(rows: readonly Row[], attacker: Attacker): Mark[] {
  return rows.flatMap(({ scheme: { name, status }, family, caution, bytes, analysis }) => {
    if (!analysis) return [];
    const side = LANDMARKS[name];
    const label = side && { text: name, side };
    const bits = analysis[`${attacker}Bits`];
    return [{ name, status, tone: family.id, bytes, bits, label, note: caution }];
  });
}
