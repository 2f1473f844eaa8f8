import type { WasmImport } from '../backends/shipped.js';
import type { SchemeInfo } from './types.js';

/** One named scheme: what users see of it, and what its kernel is told. */
export interface SchemeDefinition<Name extends string = string> extends SchemeInfo {
  readonly name: Name;
  /** Other names that load it. */
  readonly aliases?: readonly string[];
  /** Its number in native/api/constructions.h. */
  readonly construction: number;
  /** 16-bit words, in the order of the construction's parameter struct. */
  readonly parameters: readonly number[];
  /** Keys remember their seed, and `importSecretKey` takes one. */
  readonly storedAsSeed?: boolean;
  /** Explains a wrong ciphertext length that points to a known mix-up. */
  readonly ciphertextHints?: Readonly<Record<number, string>>;
}

/** What it takes to load the schemes that share a pair of WebAssembly modules. */
export interface Family<Name extends string = string> {
  /** The name of its entry point, its modules and its folder in native/families/. */
  readonly name: string;
  readonly schemes: readonly SchemeDefinition<Name>[];
  /** The module without SIMD, which few runtimes need, so it is always fetched on demand. */
  readonly scalar: WasmImport;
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
