import { hostLoader } from '../backends/select.js';

export const hybridHost = hostLoader({
  'wasm-simd': () => import('../../wasm/hybrid.simd.wasm'),
  wasm: () => import('../../wasm/hybrid.scalar.wasm'),
});
