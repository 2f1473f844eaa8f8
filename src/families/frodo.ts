import { hostLoader } from '../backends/select.js';

export const frodoHost = hostLoader({
  'wasm-simd': () => import('../../wasm/frodo.simd.wasm'),
  wasm: () => import('../../wasm/frodo.scalar.wasm'),
});
