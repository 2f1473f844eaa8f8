// Seals a long message to a file, or opens that file, alone in its process so that the peak is its own.
import { readFileSync, writeFileSync } from 'node:fs';
import { type Backend, loadKem } from 'lattice-kem';
import { type AeadName, deriveKeyPair, open, seal } from 'lattice-kem/hpke';

export interface LongJob {
  readonly operation: 'seal' | 'open';
  readonly aead: AeadName;
  readonly backend?: Backend;
  /** Hides node:crypto, so that AES-GCM is WebCrypto's as in a browser. */
  readonly webCrypto?: boolean;
  readonly bytes: number;
  readonly file: string;
}

export interface LongResult {
  readonly backend: Backend;
  readonly milliseconds: number;
  /** The growth of resident memory, the input and the output included. */
  readonly peakBytes: number;
}

const { operation, aead, backend, webCrypto, bytes, file }: LongJob = JSON.parse(
  process.argv[2] as string,
);
const kem = await loadKem('X-Wing', { backend });
const { publicKey, secretKey } = deriveKeyPair(kem, new Uint8Array(32));
if (webCrypto) Object.assign(process, { getBuiltinModule: undefined });
const before = process.memoryUsage.rss();
const input = operation === 'seal' ? new Uint8Array(bytes).fill(7) : readFileSync(file);

const start = performance.now();
const output = await (operation === 'seal'
  ? seal(kem, publicKey, input, { aead })
  : open(kem, secretKey, input, { aead }));
const milliseconds = performance.now() - start;
const peakBytes = 1024 * process.resourceUsage().maxRSS - before;

if (operation === 'seal') writeFileSync(file, output);
else if (!Buffer.alloc(bytes, 7).equals(output)) throw new Error('The message came back wrong.');
console.log(JSON.stringify({ backend: kem.backend, milliseconds, peakBytes } satisfies LongResult));
