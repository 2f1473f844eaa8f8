import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { modulePath } from '../../scripts/lib/wasm-modules.js';
import { wasmHostSync } from '../../src/backends/wasm.js';
import { Operation, PARAMETER_WORDS, setUp } from '../../src/core/kernel.js';
import { families } from '../../src/families/catalog.js';

/** `kem_sizes` follows the parameters and the layouts in a context, and starts with these. */
const SIZES = ['seed', 'coins', 'publicKey', 'secretKey', 'ciphertext', 'sharedSecret'];
const SIZES_OFFSET = 2 * PARAMETER_WORDS + 32 * Operation.Count;

test.each(families.map(([family]) => family))(
  'the lengths in the rows of $name are those that the kernels compute',
  ({ name, schemes }) => {
    const module = new WebAssembly.Module(readFileSync(modulePath(name, 'simd')));
    const host = wasmHostSync('wasm-simd', module);
    for (const scheme of schemes) {
      const { context } = setUp(host, scheme);
      const words = new Uint32Array(context.bytes.buffer, SIZES_OFFSET, SIZES.length);
      const sizes = Object.fromEntries(SIZES.map((size, at) => [size, words[at]]));
      expect(sizes, scheme.name).toEqual(scheme.lengths);
    }
  },
);
