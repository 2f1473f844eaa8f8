import type { Kem } from 'lattice-kem';
import { type Timer, timeAsyncCalls, timeCalls } from './interleave.js';

interface Pair<Key> {
  publicKey: Uint8Array;
  secretKey: Key;
}

interface Encapsulated {
  ciphertext: Uint8Array;
  sharedSecret: Uint8Array;
}

/** A library's KEM, drawing its own randomness. Public keys travel as raw bytes. */
export interface SyncKem<Key = unknown> {
  readonly asynchronous?: false;
  generateKeyPair(): Pair<Key>;
  encapsulate(publicKey: Uint8Array): Encapsulated;
  decapsulate(ciphertext: Uint8Array, secretKey: Key): Uint8Array;
}

export interface AsyncKem<Key = unknown> {
  readonly asynchronous: true;
  generateKeyPair(): Promise<Pair<Key>>;
  encapsulate(publicKey: Uint8Array): Promise<Encapsulated>;
  decapsulate(ciphertext: Uint8Array, secretKey: Key): Promise<Uint8Array>;
}

export type AnyKem = SyncKem | AsyncKem;

/** Another library. `npm` marks a package on that registry. */
export interface Peer {
  readonly name: string;
  readonly origin: 'npm' | 'platform' | 'rust';
  readonly schemes: RegExp;
  /** Throws, with the reason, if the peer cannot run here. */
  load(scheme: string): AnyKem | Promise<AnyKem>;
}

export function exchange(kem: SyncKem): Uint8Array {
  const { publicKey, secretKey } = kem.generateKeyPair();
  return kem.decapsulate(kem.encapsulate(publicKey).ciphertext, secretKey);
}

async function asyncExchange(kem: AsyncKem): Promise<Uint8Array> {
  const { publicKey, secretKey } = await kem.generateKeyPair();
  return kem.decapsulate((await kem.encapsulate(publicKey)).ciphertext, secretKey);
}

async function halfExchange(owner: AnyKem, sender: AnyKem): Promise<Pair<unknown> & Encapsulated> {
  const pair = await owner.generateKeyPair();
  return { ...pair, ...(await sender.encapsulate(pair.publicKey)) };
}

/** Throws unless the two agree on a secret, whichever of them holds the key. */
export async function checkAgreement(one: AnyKem, other: AnyKem): Promise<void> {
  for (const [owner, sender] of [
    [one, other],
    [other, one],
  ] as const) {
    const { ciphertext, secretKey, sharedSecret } = await halfExchange(owner, sender);
    const recovered = await owner.decapsulate(ciphertext, secretKey);
    if (recovered.length === 0 || recovered.join() !== sharedSecret.join()) {
      throw new Error('the two sides of an exchange got different secrets');
    }
  }
}

export function exchangeTimer(kem: AnyKem): Timer {
  return kem.asynchronous
    ? (count) => timeAsyncCalls(count, () => asyncExchange(kem))
    : (count) => timeCalls(count, () => exchange(kem));
}

/** Timers for the three steps. Their inputs are made while the clock is stopped. */
export async function stepTimers(
  kem: AnyKem,
  reusable: boolean,
): Promise<Record<'generate' | 'encapsulate' | 'decapsulate', Timer>> {
  const time = kem.asynchronous ? timeAsyncCalls : timeCalls;
  const { publicKey, secretKey, ciphertext } = await halfExchange(kem, kem);

  async function decapsulateOnceEach(count: number): Promise<number> {
    const keys: unknown[] = [];
    while (keys.length < count) keys.push((await kem.generateKeyPair()).secretKey);
    // Decapsulation takes the same time whichever key the ciphertext was made for.
    return time(count, (index) => kem.decapsulate(ciphertext, keys[index]));
  }

  return {
    generate: (count) => time(count, () => kem.generateKeyPair()),
    encapsulate: (count) => time(count, () => kem.encapsulate(publicKey)),
    decapsulate: reusable
      ? (count) => time(count, () => kem.decapsulate(ciphertext, secretKey))
      : decapsulateOnceEach,
  };
}

/** Timers for keys that are imported once and then used many times. */
export function importedTimers(
  kem: Kem,
  precompute: boolean,
): Record<'encapsulate' | 'decapsulate', (count: number) => number> {
  const pair = kem.generateKeyPair();
  const publicKey = kem.importPublicKey(pair.publicKey, { precompute });
  const secretKey = kem.importSecretKey(pair.secretKey.export(), { precompute });
  const { ciphertext } = kem.encapsulate(publicKey);
  return {
    encapsulate: (count) => timeCalls(count, () => kem.encapsulate(publicKey)),
    decapsulate: (count) => timeCalls(count, () => kem.decapsulate(ciphertext, secretKey)),
  };
}
