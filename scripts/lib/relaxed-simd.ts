import { setFlagsFromString } from 'node:v8';

/** Lets this process compile relaxed SIMD, which Node 20 keeps behind a flag. */
export function allowRelaxedSimd(): void {
  if (process.versions.node.startsWith('20.')) {
    setFlagsFromString('--experimental-wasm-relaxed-simd');
  }
}
