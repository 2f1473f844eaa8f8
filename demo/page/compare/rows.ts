import { type Family, families, type Scheme } from '../../common/families.js';
import type { Results } from './jobs.js';

/** One scheme in the comparison. Results appear as the worker delivers them. */
export interface Row {
  readonly scheme: Scheme;
  readonly family: Family;
  /** The public key and the ciphertext together. */
  readonly bytes: number;
  analysis?: Results['analyze'] | undefined;
  timing?: Results['measure'] | undefined;
}

export function createRows(): Row[] {
  return families.flatMap((family) =>
    family.members.map((scheme) => {
      const { publicKey, ciphertext } = scheme.lengths;
      return { scheme, family, bytes: publicKey + ciphertext };
    }),
  );
}
