import { type KemName, schemes } from 'lattice-kem';

/** The schemes whose figures the docs quote. They are timed for longer. */
export const HEADLINE: readonly KemName[] = [
  'ML-KEM-768',
  'X-Wing',
  'NewHope-USENIX',
  'NewHope-1024-CCA',
  'Frodo-Recommended',
  'FrodoKEM-976-SHAKE',
  'FrodoKEM-976-AES',
];

/** A filter is `all`, a scheme's name, or else a part of some names. None gives the headline. */
export function selectSchemes(filters: readonly string[]): KemName[] {
  const names = schemes.map(({ name }) => name);
  const selected = filters.flatMap((filter) => {
    const wanted = filter.toLowerCase();
    if (wanted === 'all') return names;
    const exact = names.find((name) => name.toLowerCase() === wanted);
    const matches = exact ? [exact] : names.filter((name) => name.toLowerCase().includes(wanted));
    if (matches.length === 0) throw new Error(`No scheme's name contains "${filter}".`);
    return matches;
  });
  return [...new Set(filters.length ? selected : HEADLINE)];
}
