import { findKem } from '../core/lookup.js';
import { allGroups } from '../families/catalog.js';
import type { Lattice } from '../families/definition.js';
import { e8Figures } from './e8.js';
import { shippedFigures } from './e8-shipped.js';
import { frodoFigures } from './frodo.js';
import { mlKemFigures } from './ml-kem.js';
import { reconciliationFigures } from './reconciliation.js';
import { repetitionFigures } from './repetition.js';
import type { Analysis, LatticeFigures, Sizes } from './types.js';

const X25519_BYTES = 32;
const HYBRID_SECRET_BYTES = 32;

function compute(lattice: Lattice): LatticeFigures {
  switch (lattice.kind) {
    case 'module':
      return mlKemFigures(lattice.rank, lattice.eta1, lattice.du, lattice.dv);
    case 'reconciliation':
      return reconciliationFigures(lattice.n, lattice.eta);
    case 'ring':
      return repetitionFigures(lattice, true);
    case 'e8':
      return e8Figures(lattice, shippedFigures(lattice).decoder.log2);
    default:
      return frodoFigures(lattice);
  }
}

const computed = new Map<string, LatticeFigures>();

export function latticeFigures(lattice: Lattice): LatticeFigures {
  const key = JSON.stringify(lattice);
  const figures = computed.get(key) ?? compute(lattice);
  computed.set(key, figures);
  return figures;
}

export function namedFigures(
  name: string,
): LatticeFigures & Pick<Analysis, 'name' | 'latticePart' | 'sizes'> {
  const known = allGroups()
    .flatMap(({ sets }) => sets)
    .flatMap((set) => set.schemes.map((scheme) => ({ ...scheme, set })));
  const { scheme, combined } = findKem(name, known);
  const { lattice, latticePart } = scheme.set;
  const figures = latticeFigures(lattice);
  const { publicKey, ciphertext, sharedSecret } = scheme.lengths;
  if (!combined) {
    const sizes = { publicKey, ciphertext, sharedSecret };
    return { name: scheme.name, ...(latticePart && { latticePart }), sizes, ...figures };
  }
  const sizes: Sizes = {
    publicKey: publicKey + X25519_BYTES,
    ciphertext: ciphertext + X25519_BYTES,
    sharedSecret: HYBRID_SECRET_BYTES,
  };
  return {
    name: `X25519+${scheme.name}`,
    latticePart: latticePart ?? scheme.name,
    sizes,
    ...figures,
  };
}
