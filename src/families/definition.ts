// The shapes in which a family's file states its facts. It exports them in three parts, so that a
// bundle holds only the parts that it uses: `Family`, `Uses` and `SchemeGroup`.

import type { SchemeDefinition } from '../core/scheme.js';
import type { E8Set, FrodoSet, RingSet } from './parameters.js';

/** What HPKE, key files and the channel need to know of a scheme. Most schemes state nothing. */
export interface Uses {
  /** Its id in IANA's registry of HPKE KEMs. */
  readonly hpkeId?: number;
  /** How many ciphertexts one key may take, where that is limited. */
  readonly maxCiphertexts?: number;
  /** Its secret does not bind the whole ciphertext. */
  readonly malleable?: boolean;
  /** Its OID, and what PKCS#8's `privateKey` holds. */
  readonly der?: {
    readonly oid: string;
    /** The bare seed, RFC 9935's choice of seed and expanded key, or the key in an OCTET STRING. */
    readonly secret: 'seed' | 'choice' | 'octets';
  };
  /** The `alg` of its JWKs in a standard or draft. The first is written, and all are read. */
  readonly jwkNames?: readonly [string, ...string[]];
  /** Its keys are age's post-quantum keys. */
  readonly age?: boolean;
}

/** The lattice problem and the decoder of a parameter set, as the analysis takes them. */
export type Lattice =
  | RingSet
  | E8Set
  | FrodoSet
  | { readonly kind: 'reconciliation'; readonly n: number; readonly eta: number }
  | {
      readonly kind: 'module';
      readonly rank: number;
      readonly eta1: number;
      readonly du: number;
      readonly dv: number;
    };

/** Schemes that differ only in hashing, salt or how the public part is expanded. */
export interface ParameterSet {
  readonly schemes: readonly SchemeDefinition[];
  readonly lattice: Lattice;
  /** For a hybrid, the name of the scheme that is its post-quantum half. */
  readonly latticePart?: string;
}

/** Schemes that the docs and the demo show under one heading. */
export interface SchemeGroup {
  readonly id: string;
  readonly label: string;
  readonly summary: string;
  readonly sets: readonly ParameterSet[];
}
