import { type Backend, type Kem, type KemName, loadKem } from 'lattice-kem';

export const OPENING_SCHEME = 'NewHope-USENIX';

const WARM_UP_MS = 10;

export type KemLoader = (name: KemName) => Promise<Kem>;

/** Plays both sides of whole exchanges until the time is up, and counts them. */
export function exchangeFor(kem: Kem, milliseconds: number): number {
  const until = performance.now() + milliseconds;
  let count = 0;
  do {
    const { publicKey, secretKey } = kem.generateKeyPair();
    kem.decapsulate(kem.encapsulate(publicKey).ciphertext, secretKey);
    secretKey.destroy();
    count++;
  } while (performance.now() < until);
  return count;
}

/**
 * Loads each scheme once and runs it briefly, so that the times shown leave out compilation.
 * Insecure schemes are allowed because the demo's secrets protect nothing.
 */
export function kemLoader(backend?: Backend): KemLoader {
  const loaded = new Map<KemName, Kem>();
  return async (name) => {
    let kem = loaded.get(name);
    if (!kem) {
      kem = await loadKem(name, { backend, allowInsecure: true });
      exchangeFor(kem, WARM_UP_MS);
      loaded.set(name, kem);
    }
    return kem;
  };
}

export function timed<Result>(work: () => Result): [result: Result, milliseconds: number] {
  const start = performance.now();
  const result = work();
  return [result, performance.now() - start];
}
