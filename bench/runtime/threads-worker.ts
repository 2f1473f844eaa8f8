// Does as many exchanges as each message asks for, and then answers. Runs as a thread or a process.
import { parentPort } from 'node:worker_threads';
import { type Backend, loadKem } from 'lattice-kem';
import { exchangeTimer } from '../lib/contender.js';

const run = exchangeTimer(await loadKem('ML-KEM-768', { backend: process.argv[2] as Backend }));
if (parentPort) parentPort.on('message', (count: number) => parentPort?.postMessage(run(count)));
else process.on('message', (count: number) => process.send?.(run(count)));
