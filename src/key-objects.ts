import type { Engine } from './engine.js';
import { KemError } from './errors.js';
import type { OwnedBytes, PublicKey, SecretKey } from './types.js';

/**
 * Methods under these symbols lend a key's contents to a `Kem`. They are registered symbols so that
 * keys pass between the imported and the required copy of the package. The number is the version of
 * the prepared forms: raise it when a kernel changes one, and older keys are refused.
 */
export const PUBLIC_STATE = Symbol.for('lattice-kem.publicKey.1');
export const SECRET_STATE = Symbol.for('lattice-kem.secretKey.1');

export interface PublicState {
  readonly scheme: string;
  readonly prepared: Uint8Array;
}

export interface SecretState {
  readonly scheme: string;
  /** `undefined` once the key is destroyed. */
  prepared: Uint8Array | undefined;
  readonly seed: Uint8Array | undefined;
  readonly engine: Engine;
}

export class PublicKeyObject implements PublicKey {
  readonly #state: PublicState;
  readonly #bytes: Uint8Array;

  constructor(scheme: string, bytes: Uint8Array, prepared: Uint8Array) {
    this.#state = { scheme, prepared };
    this.#bytes = bytes;
  }

  export(): OwnedBytes {
    return this.#bytes.slice();
  }

  [PUBLIC_STATE](): PublicState | undefined {
    return #state in this ? this.#state : undefined;
  }

  get [Symbol.toStringTag](): string {
    return 'PublicKey';
  }
}

/** Where `Symbol.dispose` is missing, compilers of `using` look for this registered symbol. */
const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

export class SecretKeyObject implements SecretKey {
  readonly #state: SecretState;

  constructor(scheme: string, engine: Engine, prepared: Uint8Array, seed?: Uint8Array) {
    this.#state = { scheme, prepared, seed, engine };
  }

  export(): OwnedBytes {
    return this.#state.engine.exportSecret(livePrepared(this.#state));
  }

  exportSeed(): OwnedBytes | undefined {
    livePrepared(this.#state);
    return this.#state.seed?.slice();
  }

  destroy(): void {
    destroySecret(this.#state);
  }

  [DISPOSE](): void {
    this.destroy();
  }

  [SECRET_STATE](): SecretState | undefined {
    return #state in this ? this.#state : undefined;
  }

  get [Symbol.toStringTag](): string {
    return 'SecretKey';
  }
}

export function destroySecret(state: SecretState): void {
  const { prepared } = state;
  if (!prepared) return;
  state.prepared = undefined;
  state.engine.discard(prepared);
  state.seed?.fill(0);
}

export function livePrepared({ scheme, prepared }: SecretState): Uint8Array {
  if (prepared) return prepared;
  throw new KemError(
    'ERR_KEY_DESTROYED',
    `${scheme}: expected a live secret key, got a destroyed one. destroy() ends a key, and so does its first decapsulation if the scheme is not reusable; generate a new key pair.`,
  );
}

export function publicStateOf(value: unknown): PublicState | undefined {
  return (value as Partial<PublicKeyObject> | undefined)?.[PUBLIC_STATE]?.();
}

export function secretStateOf(value: unknown): SecretState | undefined {
  return (value as Partial<SecretKeyObject> | undefined)?.[SECRET_STATE]?.();
}
