import { type Backend, type KemName, schemes } from 'lattice-kem';

export const BACKENDS: readonly Backend[] = ['native-avx2', 'wasm-simd', 'wasm'];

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

/** A filter is `all`, `headline`, a scheme's name, or else a part of some names. */
export function selectSchemes(filters: readonly string[]): KemName[] {
  const names = schemes.map(({ name }) => name);
  const selected = filters.flatMap((filter) => {
    const wanted = filter.toLowerCase();
    if (wanted === 'all') return names;
    if (wanted === 'headline') return HEADLINE;
    const exact = names.find((name) => name.toLowerCase() === wanted);
    const matches = exact ? [exact] : names.filter((name) => name.toLowerCase().includes(wanted));
    if (matches.length === 0) throw new Error(`No scheme's name contains "${filter}".`);
    return matches;
  });
  return [...new Set(selected)];
}

/** For another ring set with n = 1024, the NewHope-1024 of the same form. */
export function ringBaseline(scheme: string): KemName | undefined {
  const form = /-1024-Q.*-(CPA|CCA)$/.exec(scheme)?.[1] as 'CPA' | 'CCA' | undefined;
  return form && `NewHope-1024-${form}`;
}
