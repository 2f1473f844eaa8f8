import { booleanOption, checkOptions } from '../base/arguments.js';
import { requireBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import type { Engine, Table } from './engine.js';
import { copyForLater } from './groups.js';
import {
  createPublicKey,
  createSecretKey,
  destroySecret,
  dropPrepared,
  livePrepared,
  type PublicState,
  publicStateOf,
  type SecretState,
  secretStateOf,
} from './key-objects.js';
import { fillRandom } from './random.js';
import type { Recycler } from './recycling.js';
import { type SchemeDefinition, schemeInfo } from './scheme.js';
import type { Encapsulation, ImportOptions, Kem, KeyPair } from './types.js';

/** What a `Kem` needs to know of its scheme, whether a kernel or a combiner runs it. */
export type KemTraits = Omit<SchemeDefinition, 'construction' | 'parameters'>;

export interface KemInternals {
  readonly traits: KemTraits;
  readonly engine: Engine;
  /** `generateKeyPair`, around the public seed of a table from `engine.precompute`. */
  generateKeyPair(table?: Table): KeyPair;
  encapsulateWithCoins(publicKey: unknown, coins: unknown): Encapsulation;
}

/** Registered, like the symbols of key objects, to work across copies of the package. */
const INTERNALS = Symbol.for('lattice-kem.kem.3');

/** Takes any object of a `Kem`'s shape, so that one may be wrapped or stood in for. */
export function requireKem(value: unknown, label = 'The first argument'): Kem {
  const kem = value as Kem | undefined;
  if (typeof kem?.encapsulate === 'function' && typeof kem.name === 'string' && kem.lengths) {
    return kem;
  }
  throw wrongType(label, 'a Kem from loadKem', value);
}

export function internalsOf(kem: unknown): KemInternals {
  const internals = (requireKem(kem) as { [INTERNALS]?: () => KemInternals })[INTERNALS];
  if (internals) return internals();
  throw wrongType('The first argument', 'a Kem from loadKem', kem);
}

function wantsTable(options: ImportOptions | undefined): boolean {
  checkOptions(options, ['precompute']);
  return booleanOption('precompute', options?.precompute);
}

/**
 * Puts argument checks, randomness and key ownership around an engine. Each method first does all
 * that can run the caller's code (options, key objects, the random source), and only then takes its
 * views of the bytes and begins to work.
 */
export function createKem(traits: KemTraits, engine: Engine, recycle?: Recycler): Kem {
  const { name, lengths, reusable, storedAsSeed } = traits;
  const freshSeed = new Uint8Array(lengths.seed);
  const freshCoins = new Uint8Array(lengths.coins);

  function argument(label: string, length: number, hints?: Readonly<Record<number, string>>) {
    const subject = `${name}: ${label}`;
    return (value: unknown): Uint8Array => {
      const bytes = requireBytes(value, subject);
      if (bytes.length === length) return bytes;
      const hint = hints?.[bytes.length];
      throw new KemError(
        'ERR_INVALID_LENGTH',
        `${subject} must be ${length} bytes, got ${bytes.length}${hint ? `; ${hint}` : ''}`,
      );
    };
  }
  const checkSeed = argument('seed', lengths.seed);
  const checkCoins = argument('coins', lengths.coins);
  const checkPublicKey = argument('publicKey', lengths.publicKey);
  const checkCiphertext = argument('ciphertext', lengths.ciphertext, traits.ciphertextHints);
  const seedOr = storedAsSeed && lengths.seed !== lengths.secretKey;
  const checkSecretKey = argument(
    seedOr ? `secretKey, unless it is a ${lengths.seed}-byte seed,` : 'secretKey',
    lengths.secretKey,
  );

  function checkScheme<State extends { scheme: string }>(kind: string, state: State): State {
    if (state.scheme === name) return state;
    throw new KemError(
      'ERR_INVALID_KEY',
      `${name}: expected its own ${kind}, got one for ${state.scheme}`,
    );
  }

  function secretState(secretKey: unknown, position: string): SecretState {
    const state = secretStateOf(secretKey);
    if (state) return checkScheme('secret key', state);
    const expected = 'a SecretKey from generateKeyPair or importSecretKey';
    throw wrongType(`${name}: the ${position} argument`, expected, secretKey);
  }

  function publicState(publicKey: unknown): PublicState | undefined {
    const state = publicStateOf(publicKey);
    return state && checkScheme('public key', state);
  }

  const tableOf = (state: PublicState | SecretState) =>
    state.engine === engine ? state.table : undefined;

  const newSecret = (prepared: Uint8Array, seed?: Uint8Array): SecretState => ({
    scheme: name,
    engine,
    table: undefined,
    prepared,
    seed,
    exportsSeed: storedAsSeed,
    regenerate: undefined,
    destroyed: false,
    waiting: 0,
  });

  function derive(
    seed: Uint8Array,
    keepsSeed = storedAsSeed,
    table?: Table,
  ): [KeyPair['publicKey'], SecretState] {
    // Copied first, so that the key and the seed it remembers agree even over shared memory.
    const kept = keepsSeed ? new Uint8Array(seed) : undefined;
    try {
      const { publicKey, preparedSecret } = engine.generate(kept ?? seed, table);
      return [publicKey, newSecret(preparedSecret, kept)];
    } catch (error) {
      kept?.fill(0);
      throw error;
    }
  }

  function generateKeyPair(table?: Table): KeyPair {
    const recycler = table ? undefined : recycle;
    fillRandom(freshSeed);
    try {
      const [publicKey, state] = derive(freshSeed, storedAsSeed || !!recycler, table);
      recycler?.(state);
      return { publicKey, secretKey: createSecretKey(state) };
    } finally {
      freshSeed.fill(0);
    }
  }

  function readSecret(bytes: unknown): SecretState {
    const view = requireBytes(bytes, `${name}: secretKey`);
    if (storedAsSeed && view.length === lengths.seed) return derive(view)[1];
    return newSecret(engine.prepareSecret(checkSecretKey(view)));
  }

  function encapsulateTo(key: unknown, state: PublicState | undefined, coins: Uint8Array) {
    return state
      ? engine.encapsulate(state.prepared, coins, true, tableOf(state))
      : engine.encapsulate(checkPublicKey(key), coins);
  }

  const kem: Kem = {
    ...schemeInfo(traits),
    backend: engine.host.backend,

    generateKeyPair: () => generateKeyPair(),

    keyPairFromSeed(seed) {
      const [publicKey, state] = derive(checkSeed(seed));
      return { publicKey, secretKey: createSecretKey(state) };
    },

    getPublicKey(secretKey) {
      const prepared = livePrepared(secretState(secretKey, 'first'));
      if (reusable) return engine.exportPublic(prepared);
      throw new KemError(
        'ERR_UNSUPPORTED_SCHEME',
        `${name}: a single-use secret key does not hold its public key`,
      );
    },

    importPublicKey(input, options) {
      const precompute = wantsTable(options);
      const bytes = new Uint8Array(checkPublicKey(input));
      const prepared = engine.preparePublic(bytes);
      const table = precompute ? engine.precompute(bytes, 'encapsulate') : undefined;
      return createPublicKey({ scheme: name, engine, table, prepared, bytes });
    },

    importSecretKey(input, options) {
      const precompute = wantsTable(options) && reusable;
      const state = readSecret(input);
      if (precompute) {
        state.table = engine.precompute(engine.exportPublic(livePrepared(state)), 'decapsulate');
      }
      return createSecretKey(state);
    },

    encapsulate(publicKey) {
      const state = publicState(publicKey);
      fillRandom(freshCoins);
      try {
        return encapsulateTo(publicKey, state, freshCoins);
      } finally {
        freshCoins.fill(0);
      }
    },

    decapsulate(ciphertext, secretKey) {
      const state = secretState(secretKey, 'second');
      const bytes = checkCiphertext(ciphertext);
      const sharedSecret = engine.decapsulate(bytes, livePrepared(state), tableOf(state));
      if (!reusable) destroySecret(state);
      return sharedSecret;
    },

    async encapsulateAsync(publicKey) {
      const state = publicState(publicKey);
      const coins = new Uint8Array(lengths.coins);
      fillRandom(coins);
      try {
        return await (state
          ? engine.encapsulateAsync(state.prepared, coins, true, tableOf(state))
          : engine.encapsulateAsync(copyForLater(checkPublicKey(publicKey)), coins));
      } finally {
        coins.fill(0);
      }
    },

    async decapsulateAsync(ciphertext, secretKey) {
      const state = secretState(secretKey, 'second');
      const bytes = copyForLater(checkCiphertext(ciphertext));
      const sharedSecret = engine.decapsulateAsync(bytes, livePrepared(state), tableOf(state));
      state.waiting++;
      if (!reusable) destroySecret(state);
      try {
        return await sharedSecret;
      } finally {
        state.waiting--;
        if (state.destroyed) dropPrepared(state);
      }
    },
  };

  const internals: KemInternals = {
    traits,
    engine,
    generateKeyPair,
    encapsulateWithCoins(publicKey, coins) {
      const state = publicState(publicKey);
      return encapsulateTo(publicKey, state, checkCoins(coins));
    },
  };
  // Behind a function, which a deep Proxy hands out as it is.
  return Object.freeze(Object.defineProperty(kem, INTERNALS, { value: () => internals }));
}
