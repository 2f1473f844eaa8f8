import { type Backend, type Kem, type KemName, loadKem } from 'lattice-kem';

export const OPENING_SCHEME = 'NewHope-USENIX';

const WARM_UP_MS = 10;

export type KemLoader = (name: KemName) => Promise<Kem>;

/** Plays both sides of one exchange. */
export function exchangeLocally(kem: Kem): void {
  const { publicKey, secretKey } = kem.generateKeyPair();
  kem.decapsulate(kem.encapsulate(publicKey).ciphertext, secretKey);
  secretKey.destroy();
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
      const until = performance.now() + WARM_UP_MS;
      do exchangeLocally(kem);
      while (performance.now() < until);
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
