import { findKem } from '../core/lookup.js';
import { allGroups } from '../families/catalog.js';
import type { Lattice } from '../families/definition.js';
import type { Analysis, Sizes, Subject } from './types.js';

const X25519_BYTES = 32;
const HYBRID_SECRET_BYTES = 32;

/** A row's numbers, with those that its scheme fixes, and without those that only repeat a default. */
function parametersOf(lattice: Lattice): Analysis['parameters'] {
  switch (lattice.kind) {
    case 'module': {
      const { kind, rank, eta1, du, dv } = lattice;
      return { kind, n: 256, q: 3329, rank, eta1, eta2: 2, du, dv };
    }
    case 'reconciliation':
      return { kind: lattice.kind, n: lattice.n, q: 12289, eta: lattice.eta };
    case 'ring': {
      const { du, ...parameters } = lattice;
      return du ? lattice : parameters;
    }
    case 'e8': {
      const { etaError, ...parameters } = lattice;
      return etaError === lattice.eta ? parameters : lattice;
    }
    default:
      return lattice;
  }
}

export function namedSubject(name: string): Subject {
  const known = allGroups()
    .flatMap(({ sets }) => sets)
    .flatMap((set) => set.schemes.map((scheme) => ({ ...scheme, set })));
  const { scheme, combined } = findKem(name, known);
  const { lattice, latticePart } = scheme.set;
  const parameters = parametersOf(lattice);
  const { publicKey, ciphertext, sharedSecret } = scheme.lengths;
  if (!combined) {
    const sizes = { publicKey, ciphertext, sharedSecret };
    return { name: scheme.name, ...(latticePart && { latticePart }), parameters, sizes };
  }
  const sizes: Sizes = {
    publicKey: publicKey + X25519_BYTES,
    ciphertext: ciphertext + X25519_BYTES,
    sharedSecret: HYBRID_SECRET_BYTES,
  };
  return {
    name: `X25519+${scheme.name}`,
    latticePart: latticePart ?? scheme.name,
    parameters,
    sizes,
  };
}
