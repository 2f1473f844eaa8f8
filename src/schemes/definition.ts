import type { SchemeInfo } from '../types.js';

/** The C code that runs a scheme. The numbers are those of `kem_constructions` in native/api/. */
export enum Construction {
  NewHopeUsenix,
  NewHope,
  AkcnE8,
  Frodo,
  FrodoKem,
  MlKem,
  XWing,
  X25519MlKem768,
  X25519,
}

/** One named scheme: what users see of it, and what its kernel is told. */
export interface SchemeDefinition<Name extends string = string> extends SchemeInfo {
  readonly name: Name;
  readonly construction: Construction;
  /** 16-bit words, in the order of the construction's parameter struct. */
  readonly parameters: readonly number[];
  /** Keys remember their seed, and `importSecretKey` takes one. */
  readonly storedAsSeed?: boolean;
  /** Explains a wrong ciphertext length that points to a known mix-up. */
  readonly ciphertextHints?: Readonly<Record<number, string>>;
}

/** The public part of a scheme, frozen. */
export function schemeInfo<Scheme extends SchemeInfo>({
  name,
  status,
  reusable,
  lengths,
}: Scheme): SchemeInfo & { readonly name: Scheme['name'] } {
  return Object.freeze({ name, status, reusable, lengths: Object.freeze({ ...lengths }) });
}
