import { hostLoader } from '../backends/select.js';

export const akcnHost = hostLoader({
  'wasm-simd': () => import('../../wasm/akcn.simd.wasm'),
  wasm: () => import('../../wasm/akcn.scalar.wasm'),
});
