// Runs a million operations without ever yielding to the event loop, and prints what memory did.
import { type Backend, loadKem } from 'lattice-kem';
import { exchangeTimer } from '../lib/contender.js';

export interface MemoryReading {
  readonly operations: number;
  /** The whole process, garbage included. */
  readonly residentBytes: number;
  /** The JavaScript heap, buffers and WebAssembly memory that survive a full collection. */
  readonly liveBytes: number;
}

const READINGS = 10;
const EXCHANGES_PER_READING = Math.ceil(1_000_000 / 3 / READINGS);

const run = exchangeTimer(await loadKem('ML-KEM-768', { backend: process.argv[2] as Backend }));
const collect = globalThis.gc as () => void;
const readings: MemoryReading[] = [];
for (let reading = 1; reading <= READINGS; reading++) {
  run(EXCHANGES_PER_READING);
  const residentBytes = process.memoryUsage.rss();
  // Buffers are freed in the background after one collection, and the next waits for that.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  const operations = 3 * EXCHANGES_PER_READING * reading;
  readings.push({ operations, residentBytes, liveBytes: heapUsed + external });
}
process.stdout.write(JSON.stringify(readings));
