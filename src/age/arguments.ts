// Takes the caller's keys and options at the call, so that they may be changed or destroyed after it.
import { booleanOption, checkOptions } from '../base/arguments.js';
import { asBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import type { Backend } from '../base/types.js';
import { innerKey } from '../core/crypto-key.js';
import { livePrepared, publicStateOf, secretStateOf } from '../core/key-objects.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import { readIdentities, readRecipients } from '../keys/list.js';
import { MAX_STANZAS } from './header.js';
import { loadXWing, SCHEME } from './load.js';
import type { AgeOptions } from './types.js';

export function readOptions(options: AgeOptions | undefined) {
  checkOptions(options, ['armor', 'backend']);
  return { armor: booleanOption('armor', options?.armor), backend: options?.backend };
}

function listOf(keys: unknown, label: string, type: 'public' | 'private'): unknown[] {
  // Spreading turns a hole into `undefined`, which is then refused.
  const list = Array.isArray(keys) ? [...keys] : [keys];
  if (list.length > 0) return list.map((key) => innerKey(key, type));
  throw new KemError('ERR_INVALID_KEY', `${label} must hold at least one key, got an empty list`);
}

function checkKey(key: unknown, label: string, role: 'public' | 'secret'): void {
  const secret = secretStateOf(key);
  const { scheme } = secret ?? publicStateOf(key) ?? {};
  const given = secret ? 'secret' : 'public';
  if (!scheme) {
    if (typeof key === 'string' || asBytes(key, label)) return;
    throw wrongType(label, `an ${SCHEME} ${role} key, or a key file as text or bytes`, key);
  }
  if (scheme === SCHEME && given === role) return;
  const message = `${label} must be an ${SCHEME} ${role} key, got a ${given} key for ${scheme}`;
  throw new KemError('ERR_INVALID_KEY', message);
}

/** Gives a function that reads the keys, once the scheme has loaded. */
export function takeRecipients(recipients: unknown): (kem: Kem) => (PublicKey | Uint8Array)[] {
  const taken = listOf(recipients, 'recipients', 'public').map((key) => {
    checkKey(key, 'A recipient', 'public');
    return publicStateOf(key) ? (key as PublicKey) : (asBytes(key)?.slice() ?? (key as string));
  });
  return (kem) => {
    // Every key file that holds a public key is longer than the key.
    const keys = taken.flatMap((key): (PublicKey | Uint8Array)[] => {
      const isRaw = key instanceof Uint8Array && key.length === kem.lengths.publicKey;
      return isRaw || publicStateOf(key) ? [key as PublicKey] : readRecipients(kem, key);
    });
    if (keys.length <= MAX_STANZAS) return keys;
    const message = `An age file can have at most ${MAX_STANZAS} recipients, got ${keys.length}`;
    throw new KemError('ERR_INPUT_TOO_LARGE', message);
  };
}

/** Our own copies of the caller's secret keys. */
export class Keyring {
  readonly secretKeys: SecretKey[] = [];
  /** The X25519 scalars of classical identities. */
  readonly classical: Uint8Array[] = [];
  readonly #seeds: Uint8Array[] = [];
  readonly #files: (string | Uint8Array)[] = [];
  readonly #backend: Backend | undefined;
  #kem: Kem | undefined;

  constructor(identities: unknown, backend: Backend | undefined) {
    this.#backend = backend;
    try {
      for (const key of listOf(identities, 'identities', 'private')) {
        checkKey(key, 'An identity', 'secret');
        const state = secretStateOf(key);
        if (state) this.#seeds.push(state.engine.exportSecret(livePrepared(state)));
        else this.#files.push(asBytes(key)?.slice() ?? (key as string));
      }
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** Loads the scheme and, the first time, fills the two lists. */
  async load(): Promise<Kem> {
    if (this.#kem) return this.#kem;
    const kem = await loadXWing(this.#backend);
    for (const seed of this.#seeds) this.secretKeys.push(kem.importSecretKey(seed));
    for (const file of this.#files) {
      const { secretKeys, classical } = readIdentities(kem, file);
      this.secretKeys.push(...secretKeys);
      this.classical.push(...classical);
    }
    this.#kem = kem;
    return kem;
  }

  destroy(): void {
    for (const key of this.secretKeys.splice(0)) key.destroy();
    for (const list of [this.classical, this.#seeds, this.#files]) {
      for (const bytes of list.splice(0)) if (typeof bytes !== 'string') bytes.fill(0);
    }
  }
}
