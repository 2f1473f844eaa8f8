// Stands in for ml-kem.js and hybrid.js of @noble/post-quantum. Their callers cannot wait for a
// module to be fetched, so both builds of each family are imported statically. Each object is made
// in a call that is marked pure, so that a bundler drops the modules of those that are not used.
import hybridScalar from '../../wasm/hybrid.scalar.wasm';
import hybridSimd from '../../wasm/hybrid.simd.wasm';
import mlKemScalar from '../../wasm/ml-kem.scalar.wasm';
import mlKemSimd from '../../wasm/ml-kem.simd.wasm';
import nistScalar from '../../wasm/nist-hybrid.scalar.wasm';
import nistSimd from '../../wasm/nist-hybrid.simd.wasm';
import { findScheme } from '../core/lookup.js';
import { type HybridName, hybridSchemes } from '../families/hybrid.js';
import { type MlKemName, mlKemRows, mlKemScheme } from '../families/ml-kem.js';
import { type NistHybridName, nistHybridSchemes } from '../families/nist-hybrid.js';
import { hybridKem, mlKem } from '../noble/adapter.js';
import type { KEM, MLKEM } from '../noble/types.js';

export type * from '../noble/types.js';

const fromMlKem = (name: MlKemName): MLKEM =>
  mlKem(findScheme(name, mlKemRows.map(mlKemScheme)), mlKemSimd, mlKemScalar);
const fromHybrid = (name: HybridName): KEM =>
  hybridKem(findScheme(name, hybridSchemes()), hybridSimd, hybridScalar);
const fromNistHybrid = (name: NistHybridName): KEM =>
  hybridKem(findScheme(name, nistHybridSchemes()), nistSimd, nistScalar);

export const ml_kem512: MLKEM = /* @__PURE__ */ fromMlKem('ML-KEM-512');
export const ml_kem768: MLKEM = /* @__PURE__ */ fromMlKem('ML-KEM-768');
export const ml_kem1024: MLKEM = /* @__PURE__ */ fromMlKem('ML-KEM-1024');
/** X-Wing. */
export const ml_kem768_x25519: KEM = /* @__PURE__ */ fromHybrid('X-Wing');
export const ml_kem768_p256: KEM = /* @__PURE__ */ fromNistHybrid('MLKEM768-P256');
export const ml_kem1024_p384: KEM = /* @__PURE__ */ fromNistHybrid('MLKEM1024-P384');

// The names that noble 0.5 and 0.6 also have, which packages such as age-encryption import.
export {
  ml_kem768_p256 as MLKEM768P256,
  ml_kem768_x25519 as MLKEM768X25519,
  ml_kem768_x25519 as XWing,
  ml_kem1024_p384 as MLKEM1024P384,
};
