import { requireBytes } from './bytes.js';
import type { Engine } from './engine.js';
import { describeType, KemError } from './errors.js';
import { type SchemeDefinition, schemeInfo } from './families/definition.js';
import {
  destroySecret,
  livePrepared,
  PublicKeyObject,
  publicStateOf,
  SecretKeyObject,
  secretStateOf,
} from './key-objects.js';
import { fillRandom } from './random.js';
import type { Bytes, Encapsulation, Kem, KeyPair, PublicKey, SecretKey } from './types.js';

/** What a `Kem` needs to know of its scheme, whether a kernel or a combiner runs it. */
export type KemTraits = Omit<SchemeDefinition, 'construction' | 'parameters'>;

export interface KemInternals {
  readonly traits: KemTraits;
  readonly engine: Engine;
  encapsulateWithCoins(publicKey: unknown, coins: unknown): Encapsulation;
}

/** Registered, like the symbols of key objects, to work across copies of the package. */
const INTERNALS = Symbol.for('lattice-kem.kem.1');

export function internalsOf(kem: unknown): KemInternals {
  const internals = (kem as { [INTERNALS]?: KemInternals } | undefined)?.[INTERNALS];
  if (internals) return internals;
  const hint = kem instanceof Promise ? '; await it first' : '';
  throw new KemError(
    'ERR_INVALID_TYPE',
    `Expected a Kem from loadKem, got ${describeType(kem)}${hint}`,
  );
}

/** Puts argument checks, randomness and key ownership around an engine. */
export function createKem(traits: KemTraits, engine: Engine): Kem {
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

  function checkScheme(kind: string, scheme: string): void {
    if (scheme === name) return;
    throw new KemError(
      'ERR_INVALID_KEY',
      `${name}: expected its own ${kind}, got one for ${scheme}`,
    );
  }

  function derive(seed: Uint8Array): KeyPair {
    // Copied first, so that the key and the seed it remembers agree even over shared memory.
    const kept = storedAsSeed ? new Uint8Array(seed) : undefined;
    const { publicKey, preparedSecret } = engine.generate(kept ?? seed);
    return { publicKey, secretKey: new SecretKeyObject(name, engine, preparedSecret, kept) };
  }

  function encapsulateTo(publicKey: unknown, coins: Uint8Array): Encapsulation {
    const state = ArrayBuffer.isView(publicKey) ? undefined : publicStateOf(publicKey);
    if (!state) return engine.encapsulate(checkPublicKey(publicKey), coins);
    checkScheme('public key', state.scheme);
    return engine.encapsulatePrepared(state.prepared, coins);
  }

  const kem: Kem = {
    ...schemeInfo(traits),
    backend: engine.backend,

    generateKeyPair() {
      fillRandom(freshSeed);
      try {
        return derive(freshSeed);
      } finally {
        freshSeed.fill(0);
      }
    },

    keyPairFromSeed(seed: Bytes) {
      return derive(checkSeed(seed));
    },

    importPublicKey(bytes: Bytes) {
      const copy = new Uint8Array(checkPublicKey(bytes));
      return new PublicKeyObject(name, copy, engine.preparePublic(copy));
    },

    importSecretKey(bytes: Bytes) {
      const view = requireBytes(bytes, `${name}: secretKey`);
      if (storedAsSeed && view.length === lengths.seed) return derive(view).secretKey;
      return new SecretKeyObject(name, engine, engine.prepareSecret(checkSecretKey(view)));
    },

    encapsulate(publicKey: Bytes | PublicKey) {
      fillRandom(freshCoins);
      try {
        return encapsulateTo(publicKey, freshCoins);
      } finally {
        freshCoins.fill(0);
      }
    },

    decapsulate(ciphertext: Bytes, secretKey: SecretKey) {
      const state = secretStateOf(secretKey);
      if (!state) {
        throw new KemError(
          'ERR_INVALID_TYPE',
          `${name}: the second argument must be a SecretKey from generateKeyPair or importSecretKey, got ${describeType(secretKey)}`,
        );
      }
      checkScheme('secret key', state.scheme);
      const sharedSecret = engine.decapsulate(checkCiphertext(ciphertext), livePrepared(state));
      if (!reusable) destroySecret(state);
      return sharedSecret;
    },
  };

  const internals: KemInternals = {
    traits,
    engine,
    encapsulateWithCoins: (publicKey, coins) => encapsulateTo(publicKey, checkCoins(coins)),
  };
  return Object.freeze(Object.defineProperty(kem, INTERNALS, { value: internals }));
}
