import { schemes } from 'lattice-kem';
import { allGroups } from '../../src/families/catalog.js';

export type Scheme = (typeof schemes)[number];

export interface Family {
  /** Selects the family's colour in the style sheets. */
  readonly id: string;
  readonly label: string;
  readonly summary: string;
  readonly members: readonly Scheme[];
}

export const families: readonly Family[] = allGroups().map(({ sets, ...heading }) => {
  const names = sets.flatMap((set) => set.schemes.map(({ name }) => name));
  return { ...heading, members: schemes.filter(({ name }) => names.includes(name)) };
});
