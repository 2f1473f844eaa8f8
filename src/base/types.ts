/** The fastest comes first. */
export const BACKENDS = ['native-avx2', 'native-neon', 'wasm-simd', 'wasm'] as const;

/**
 * Where the arithmetic runs: the Node addon on x86-64 with AVX2 or on arm64, WebAssembly with
 * 128-bit SIMD, or plain WebAssembly. All give the same bytes.
 */
export type Backend = (typeof BACKENDS)[number];

/** Any `ArrayBuffer` or view of one, such as a `Buffer` or `DataView`. Inputs are never changed. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** A `Uint8Array` that owns its whole buffer, so it can be transferred or given to WebCrypto. */
export type OwnedBytes = ReturnType<Uint8Array['slice']>;
