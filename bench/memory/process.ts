// Repeats some work without ever yielding to the event loop, and prints what memory did.
import { type Backend, type KemName, loadKem } from 'lattice-kem';
import { exchange } from '../lib/contender.js';

export interface MemoryReading {
  /** The whole process, garbage included. */
  readonly residentBytes: number;
  /** The JavaScript heap, buffers and WebAssembly memory that survive a full collection. */
  readonly liveBytes: number;
}

const READINGS = 10;

const [backend, scheme, work, count] = process.argv.slice(2);
const kem = await loadKem(scheme as KemName, { backend: backend as Backend });
const { publicKey } = kem.generateKeyPair();
const step =
  work === 'exchanges'
    ? () => exchange(kem)
    : () => kem.importPublicKey(publicKey, { precompute: true });
const collect = globalThis.gc as () => void;
const readings: MemoryReading[] = [];
while (readings.length < READINGS) {
  for (let done = 0; done < Number(count) / READINGS; done++) step();
  const residentBytes = process.memoryUsage.rss();
  // Buffers are freed in the background after one collection, and the next waits for that.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  readings.push({ residentBytes, liveBytes: heapUsed + external });
}
process.stdout.write(JSON.stringify(readings));
