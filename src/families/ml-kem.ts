import { hostLoader } from '../backends/select.js';

export const mlKemHost = hostLoader({
  'wasm-simd': () => import('../../wasm/ml-kem.simd.wasm'),
  wasm: () => import('../../wasm/ml-kem.scalar.wasm'),
});
