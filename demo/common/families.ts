import { schemes } from 'lattice-kem';

export type Scheme = (typeof schemes)[number];

export interface Family {
  /** Selects the family's colour in the style sheets. */
  readonly id: string;
  readonly label: string;
  readonly summary: string;
  readonly members: readonly Scheme[];
}

function family(id: string, label: string, names: RegExp, summary: string): Family {
  return { id, label, summary, members: schemes.filter(({ name }) => names.test(name)) };
}

export const families: readonly Family[] = [
  family('hybrid', 'Hybrid', /^X/, 'ML-KEM-768 with X25519: secure while either one holds.'),
  family('ml-kem', 'ML-KEM', /^ML-KEM/, 'Module-LWE, as standardised in FIPS 203.'),
  family('frodokem', 'FrodoKEM', /^e?FrodoKEM/, 'Plain LWE with no ring: cautious, and large.'),
  family('newhope', 'NewHope', /^(NewHope|JarJar)/, 'Ring-LWE with binomial noise.'),
  family('akcn', 'AKCN-E8', /^AKCN/, 'Ring-LWE that corrects errors with the E8 lattice.'),
  family('frodo', 'Frodo', /^Frodo-/, 'The plain-LWE exchange of 2016 that FrodoKEM grew from.'),
];
