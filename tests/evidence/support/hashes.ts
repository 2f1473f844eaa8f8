// The experiments on `kem_hash`: the generic hybrid's hashes, and HPKE's kernels.
import { modulePath } from '../../../scripts/lib/wasm-modules.js';
import { type Call, type Experiment, secrets } from './experiments.js';
import { HASH_OPERATION, loadKernel, NOTHING, type Request } from './wasm-kernel.js';

/** In the order of `kem_hash_name`. */
const KECCAK = ['SHAKE128', 'SHAKE256', 'SHA3-256', 'SHA3-512'];
const NAMES = [
  ...KECCAK,
  'HMAC-SHA256',
  'HMAC-SHA384',
  'HMAC-SHA512',
  'ChaCha20 sealing',
  'ChaCha20 opening',
  'Poly1305',
];

/** The modules through which the package hashes secrets, and what each offers. */
export const HASH_MODULES = { hybrid: KECCAK, hpke: NAMES };
export type HashModule = keyof typeof HASH_MODULES;

/**
 * Lengths of input and output. HPKE's kernels start with 64 or 128 bytes of keys, so for them these
 * are too little, no data, and either side of where SHA-2's padding takes another block.
 */
const LENGTHS = [
  [32, 32],
  [128, 32],
  [64 + 55, 16],
  [64 + 56, 200],
  [64 + 111, 32],
  [64 + 112, 64],
  [128 + 1024, 32],
  [128 + 2047, 48],
] as const;

export function hashExperiments(module: HashModule): Experiment[] {
  const kernel = loadKernel(modulePath(module, 'simd'));
  return HASH_MODULES[module].flatMap((title, name) =>
    LENGTHS.map(([length, outputLength]) => ({
      label: `${title}, ${length} bytes`,
      operation: HASH_OPERATION,
      calls: secrets('input', 8, length).map((input): Call => {
        const hash = { name, outputLength };
        const request: Request = { operation: HASH_OPERATION, inputs: [input, NOTHING], hash };
        return { ...request, ...kernel.call(request), publicKey: NOTHING };
      }),
    })),
  );
}
