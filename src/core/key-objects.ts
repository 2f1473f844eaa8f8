import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import type { Engine, Table } from './engine.js';
import type { PublicKey, SecretKey } from './types.js';

/**
 * Methods under these symbols lend a key's contents to a `Kem`. They are registered symbols so that
 * keys pass between the imported and the required copy of the package. The number is the version of
 * the prepared forms: raise it when a kernel changes one, and older keys are refused.
 */
export const PUBLIC_STATE = Symbol.for('lattice-kem.publicKey.1');
export const SECRET_STATE = Symbol.for('lattice-kem.secretKey.1');

interface KeyState {
  readonly scheme: string;
  /** The engine that made the key. No other can use its table. */
  readonly engine: Engine;
  table: Table | undefined;
}

export interface PublicState extends KeyState {
  readonly prepared: Uint8Array;
  readonly bytes: Uint8Array;
}

export interface SecretState extends KeyState {
  /** `undefined` once the key is destroyed. */
  prepared: Uint8Array | undefined;
  readonly seed: Uint8Array | undefined;
}

// A private field cannot be reached through a Proxy, and an own property would show in logs. So a
// key is an empty object, and its prototype, which a Proxy does hand out, is one of these holders.

const holderOf = (key: unknown): object => Object.getPrototypeOf(key ?? 0) ?? {};

class PublicKeyObject implements PublicKey {
  readonly #state: PublicState;

  constructor(state: PublicState) {
    this.#state = state;
  }

  static stateOf(key: unknown): PublicState | undefined {
    const holder = holderOf(key);
    return #state in holder ? (holder as PublicKeyObject).#state : undefined;
  }

  export(): OwnedBytes {
    return own(PublicKeyObject.stateOf(this)).bytes.slice();
  }

  [PUBLIC_STATE](): PublicState | undefined {
    return PublicKeyObject.stateOf(this);
  }

  get [Symbol.toStringTag](): string {
    return 'PublicKey';
  }
}

/** Where `Symbol.dispose` is missing, compilers of `using` look for this registered symbol. */
const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

class SecretKeyObject implements SecretKey {
  readonly #state: SecretState;

  constructor(state: SecretState) {
    this.#state = state;
  }

  static stateOf(key: unknown): SecretState | undefined {
    const holder = holderOf(key);
    return #state in holder ? (holder as SecretKeyObject).#state : undefined;
  }

  export(): OwnedBytes {
    const state = own(SecretKeyObject.stateOf(this));
    return state.engine.exportSecret(livePrepared(state));
  }

  exportSeed(): OwnedBytes | undefined {
    const state = own(SecretKeyObject.stateOf(this));
    livePrepared(state);
    return state.seed?.slice();
  }

  destroy(): void {
    destroySecret(own(SecretKeyObject.stateOf(this)));
  }

  [DISPOSE](): void {
    this.destroy();
  }

  [SECRET_STATE](): SecretState | undefined {
    return SecretKeyObject.stateOf(this);
  }

  get [Symbol.toStringTag](): string {
    return 'SecretKey';
  }
}

function own<State>(state: State | undefined): State {
  if (state) return state;
  throw new KemError('ERR_INVALID_TYPE', 'A method of a key was called on something else');
}

export function createPublicKey(state: PublicState): PublicKey {
  return Object.create(new PublicKeyObject(state));
}

export function createSecretKey(state: SecretState): SecretKey {
  return Object.create(new SecretKeyObject(state));
}

export function destroySecret(state: SecretState): void {
  const { prepared } = state;
  if (!prepared) return;
  state.prepared = state.table = undefined;
  state.engine.discard(prepared);
  state.seed?.fill(0);
}

export function livePrepared({ scheme, prepared }: SecretState): Uint8Array {
  if (prepared) return prepared;
  throw new KemError(
    'ERR_KEY_DESTROYED',
    `${scheme}: expected a live secret key, got a destroyed one. destroy() ends a key, as does decapsulate if the scheme is not reusable.`,
  );
}

// Our own holders are tried first: each key has its own prototype, so looking up a method is slow.

export function publicStateOf(value: unknown): PublicState | undefined {
  if (ArrayBuffer.isView(value)) return undefined;
  return PublicKeyObject.stateOf(value) ?? (value as Partial<PublicKeyObject>)?.[PUBLIC_STATE]?.();
}

export function secretStateOf(value: unknown): SecretState | undefined {
  return SecretKeyObject.stateOf(value) ?? (value as Partial<SecretKeyObject>)?.[SECRET_STATE]?.();
}
