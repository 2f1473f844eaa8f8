import { hostLoader } from '../backends/select.js';

export const newHopeHost = hostLoader({
  'wasm-simd': () => import('../../wasm/newhope.simd.wasm'),
  wasm: () => import('../../wasm/newhope.scalar.wasm'),
});
