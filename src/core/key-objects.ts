import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import type { Engine, Table } from './engine.js';
import type { PublicKey, SecretKey } from './types.js';

/**
 * A key holds its contents in a closure under one of these symbols. A closure shows nothing in a
 * log and, unlike a private field, can be reached through a Proxy. The symbols are registered so
 * that keys pass between the imported and the required copy of the package. Raise the number when a
 * state or a kernel's prepared form changes, and the keys of an older copy are refused.
 */
export const PUBLIC_STATE = Symbol.for('lattice-kem.publicKey.2');
export const SECRET_STATE = Symbol.for('lattice-kem.secretKey.2');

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
  /** A generated key may be without it for a while, as recycling.ts explains. */
  prepared: Uint8Array | undefined;
  /** The seed, if the key can export it or may need it to make `prepared` again. */
  readonly seed: Uint8Array | undefined;
  readonly exportsSeed: boolean | undefined;
  /** Makes `prepared` again. */
  regenerate: ((state: SecretState) => Uint8Array) | undefined;
  destroyed: boolean;
  /** How many asynchronous calls still need `prepared`. */
  waiting: number;
}

function refuseToStore(): never {
  throw new KemError(
    'ERR_INVALID_TYPE',
    'A key object cannot be stored or sent. Use its export(), or writeSecretKey or writePublicKey from lattice-kem/keys',
  );
}

class PublicKeyObject implements PublicKey {
  /**
   * JSON.stringify calls this, and structured cloning refuses any object that has a function as its
   * own property. Without it, both would give `{}` and the key would be lost.
   */
  readonly toJSON = refuseToStore;
  declare readonly [PUBLIC_STATE]: () => PublicState;

  constructor(state: PublicState) {
    this[PUBLIC_STATE] = () => state;
  }

  export(): OwnedBytes {
    return own(publicStateOf(this)).bytes.slice();
  }

  get [Symbol.toStringTag](): string {
    return 'PublicKey';
  }
}

/** Where `Symbol.dispose` is missing, compilers of `using` look for this registered symbol. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

class SecretKeyObject implements SecretKey {
  readonly toJSON = refuseToStore;
  declare readonly [SECRET_STATE]: () => SecretState;

  constructor(state: SecretState) {
    this[SECRET_STATE] = () => state;
  }

  export(): OwnedBytes {
    const state = own(secretStateOf(this));
    return state.engine.exportSecret(livePrepared(state));
  }

  exportSeed(): OwnedBytes | undefined {
    const state = live(own(secretStateOf(this)));
    return state.exportsSeed ? state.seed?.slice() : undefined;
  }

  destroy(): void {
    destroySecret(own(secretStateOf(this)));
  }

  [DISPOSE](): void {
    this.destroy();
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
  return new PublicKeyObject(state);
}

export function createSecretKey(state: SecretState): SecretKey {
  return new SecretKeyObject(state);
}

/** Wipes the prepared form of a key, unless a call is still waiting to use it. */
export function dropPrepared(state: SecretState): void {
  const { prepared } = state;
  if (!prepared || state.waiting) return;
  state.prepared = undefined;
  state.engine.discard(prepared);
}

export function destroySecret(state: SecretState): void {
  state.destroyed = true;
  state.table = undefined;
  state.seed?.fill(0);
  dropPrepared(state);
}

function live(state: SecretState): SecretState {
  if (!state.destroyed) return state;
  throw new KemError(
    'ERR_KEY_DESTROYED',
    `${state.scheme}: expected a live secret key, got a destroyed one. destroy() ends a key, as does decapsulate if the scheme is not reusable.`,
  );
}

export function livePrepared(state: SecretState): Uint8Array {
  live(state).prepared ??= state.regenerate?.(state);
  return state.prepared as Uint8Array;
}

export function publicStateOf(value: unknown): PublicState | undefined {
  // Looking into a view could run a getter of the caller's.
  if (ArrayBuffer.isView(value)) return undefined;
  return (value as Partial<PublicKeyObject>)?.[PUBLIC_STATE]?.();
}

export function secretStateOf(value: unknown): SecretState | undefined {
  return (value as Partial<SecretKeyObject>)?.[SECRET_STATE]?.();
}
