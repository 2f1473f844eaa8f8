// The cautions of docs/guides/choosing.md, in short.
import type { SchemeName } from 'lattice-kem';
import { usesOf } from '../../src/families/uses.js';
import type { Family, Scheme } from './families.js';

const ADVISED_AGAINST = 'Its authors advise against deploying it.';
const OWN_RING = 'It fails most often of its family, and its ring is little studied.';

const BY_NAME: Partial<Record<SchemeName, string>> = {
  JarJar: ADVISED_AGAINST,
  'Frodo-Classical': ADVISED_AGAINST,
  'AKCN-E8-640-Q7681-CPA': OWN_RING,
  'AKCN-E8-640-Q7681-CCA': OWN_RING,
};

/** Empty for most schemes. */
export function cautionFor({ name }: Scheme, family: Family): string {
  const { maxCiphertexts, malleable } = usesOf(name);
  return [
    maxCiphertexts && `A key may take only ${maxCiphertexts} ciphertexts.`,
    malleable && 'Safe only inside TLS.',
    BY_NAME[name as SchemeName],
    family.id === 'frodo' && 'Put its secret through a KDF.',
  ]
    .filter(Boolean)
    .join(' ');
}
