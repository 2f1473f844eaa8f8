// Scenarios for the addon's batches, each in a process of its own, with the addon's calls watched.
import { once } from 'node:events';
import os from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { loadKem } from 'lattice-kem';

os.availableParallelism = () => Number(process.env.CORES ?? 4);

const seen = { calls: [], inFlight: 0, mostInFlight: 0, scratch: new Set() };
const { dlopen } = process;
process.dlopen = (module, path) => {
  dlopen(module, process.env.ADDON ?? path);
  const [build] = Object.values(module.exports);
  for (const name of ['runBatch', 'startBatch']) {
    const real = build[name];
    build[name] = (regions, operation, count) => {
      seen.calls.push(`${name} ${count}`);
      seen.scratch.add(regions[1]);
      const done = real(regions, operation, count);
      if (done) seen.onStart?.(regions[1]);
      if (done) seen.mostInFlight = Math.max(seen.mostInFlight, ++seen.inFlight);
      return done?.finally(() => seen.inFlight--);
    };
  }
};

async function prepare(name) {
  const kem = await loadKem(name);
  const { publicKey, secretKey } = kem.generateKeyPair();
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  const call = async () =>
    Buffer.from(sharedSecret).equals(await kem.decapsulateAsync(ciphertext, secretKey));
  return { call, many: (count) => Array.from({ length: count }, call) };
}

async function startSlowWork() {
  (await prepare('FrodoKEM-640-SHAKE')).many(1000);
  while (!seen.inFlight) await nextTurn();
  return { wasInFlight: true };
}

const scenarios = {
  async turns() {
    const { call } = await prepare('X-Wing');
    for (let made = 0; made < 3; made++) await call();
    const lone = seen.calls.splice(0);
    await nextTurn();
    await nextTurn();
    // The first cannot know that others will follow, so it runs at once.
    await Promise.all(Array.from({ length: 12 }, () => nextTurn().then(call)));
    return { lone, ofOneTurn: seen.calls };
  },

  async line() {
    const results = await Promise.all((await prepare('ML-KEM-768')).many(3000));
    await nextTurn();
    const scratch = [...seen.scratch];
    return {
      mostInFlight: seen.mostInFlight,
      scratchBytes: scratch.reduce((sum, { length }) => sum + length, 0),
      leftOver: scratch.filter((bytes) => bytes.some(Boolean)).length,
      wrong: results.filter((right) => !right).length,
    };
  },

  /** Calls of every kind on the pool, while this thread uses the same context and table. */
  async sharing() {
    const kem = await loadKem('X-Wing');
    const { publicKey, secretKey } = kem.generateKeyPair();
    const keys = [publicKey, kem.importPublicKey(publicKey, { precompute: true })];
    async function exchange(_, index) {
      const { ciphertext, sharedSecret } = await kem.encapsulateAsync(keys[index % 2]);
      if (index % 16 === 1) kem.encapsulate(keys[1]);
      return Buffer.from(sharedSecret).equals(await kem.decapsulateAsync(ciphertext, secretKey));
    }
    const results = await Promise.all(Array.from({ length: 96 }, exchange));
    return { mostInFlight: seen.mostInFlight, wrong: results.filter((right) => !right).length };
  },

  /** A planted fault. It spares the start of the memory, which holds the task and its jobs. */
  async earlyWipe() {
    seen.onStart = (scratch) => scratch.fill(0, 4096);
    return (await Promise.allSettled((await prepare('X-Wing')).many(48))).length;
  },

  async memory() {
    const { many } = await prepare('ML-KEM-768');
    async function outcomes() {
      const results = await Promise.allSettled(many(500));
      return [...new Set(results.map(({ status, reason }) => reason?.code ?? status))];
    }
    const Real = ArrayBuffer;
    globalThis.ArrayBuffer = new Proxy(Real, {
      construct: () => new Real(Number.MAX_SAFE_INTEGER),
    });
    const starved = await outcomes();
    globalThis.ArrayBuffer = Real;
    return [...starved, ...(await outcomes())];
  },

  async exit() {
    console.log(JSON.stringify(await startSlowWork()));
    process.exit(0);
  },

  async terminate() {
    const worker = new Worker(new URL(import.meta.url));
    const [report] = await once(worker, 'message');
    await worker.terminate();
    // The pool still serves the threads that are left.
    const results = await Promise.all((await prepare('ML-KEM-768')).many(300));
    return results.every(Boolean) && report;
  },
};

if (isMainThread) console.log(JSON.stringify(await scenarios[process.argv[2]]()));
else parentPort.postMessage(await startSlowWork());
