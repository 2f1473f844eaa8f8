import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { modulePath } from '../../scripts/lib/wasm-modules.js';
import { wasmHostSync } from '../../src/backends/wasm.js';
import { Operation, PARAMETER_WORDS } from '../../src/core/kernel-engine.js';
import { families } from '../../src/families/catalog.js';

/** `kem_sizes` follows the parameters and the layouts in a context, and starts with these. */
const SIZES = ['seed', 'coins', 'publicKey', 'secretKey', 'ciphertext', 'sharedSecret'];
const SIZES_OFFSET = 2 * PARAMETER_WORDS + 32 * Operation.Count;

test.each(families.map(([family]) => family))(
  'the lengths in the rows of $name are those that the kernels compute',
  ({ name, schemes }) => {
    const module = new WebAssembly.Module(readFileSync(modulePath(name, 'simd')));
    const host = wasmHostSync('wasm-simd', module);
    for (const { name, construction, parameters, lengths } of schemes) {
      const context = host.allocate(host.contextBytes(construction));
      const { buffer, byteOffset } = context.view();
      new Uint16Array(buffer, byteOffset).set(parameters);
      host.setup(context.handle, construction);
      const words = new Uint32Array(buffer, byteOffset + SIZES_OFFSET);
      expect(Object.fromEntries(SIZES.map((size, at) => [size, words[at]])), name).toEqual(lengths);
    }
  },
);
