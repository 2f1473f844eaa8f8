// Puts the interface of @noble/post-quantum, in which every key is bytes, around a `Kem`.
import type { ShippedModule } from '../backends/shipped.js';
import { equalBytes, requireBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import { internalsOf } from '../core/kem.js';
import { loadSchemeSync } from '../core/load.js';
import type { SchemeDefinition } from '../core/scheme.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import type { KEM, KEMEncapsulation, KEMPrepared, MLKEM } from './types.js';

/** ML-KEM's secret key ends in its public key, the hash of that, and the rejection secret. */
const BYTES_AFTER_PUBLIC_KEY = 64;

function thenDestroy<Result>(key: SecretKey, use: (key: SecretKey) => Result): Result {
  try {
    return use(key);
  } finally {
    key.destroy();
  }
}

function adapt(scheme: SchemeDefinition, simd: ShippedModule, scalar: ShippedModule) {
  const { name, lengths } = scheme;
  let loaded: Kem | undefined;
  const load = (): Kem => (loaded ??= loadSchemeSync(scheme, simd, scalar));

  /** A `Kem` takes more than noble does: any view of bytes, and a seed in place of a secret key. */
  function checked(value: Uint8Array, label: keyof typeof lengths): Uint8Array {
    const subject = `${name}: ${label}`;
    if (value?.[Symbol.toStringTag] !== 'Uint8Array')
      throw wrongType(subject, 'a Uint8Array', value);
    const bytes = requireBytes(value, subject);
    if (bytes.length === lengths[label]) return bytes;
    const message = `${subject} must be ${lengths[label]} bytes, got ${bytes.length}`;
    throw new KemError('ERR_INVALID_LENGTH', message);
  }

  function encapsulateTo(key: Uint8Array | PublicKey, coins?: Uint8Array): KEMEncapsulation {
    const { ciphertext, sharedSecret } =
      coins === undefined
        ? load().encapsulate(key)
        : internalsOf(load()).encapsulateWithCoins(key, checked(coins, 'coins'));
    return { cipherText: ciphertext, sharedSecret };
  }

  const importSecret = (bytes: Uint8Array) => load().importSecretKey(checked(bytes, 'secretKey'));

  const members: KEM = {
    lengths: Object.freeze({
      seed: lengths.seed,
      publicKey: lengths.publicKey,
      secretKey: lengths.secretKey,
      cipherText: lengths.ciphertext,
      msg: lengths.sharedSecret,
      msgRand: lengths.coins,
    }),
    keygen(seed) {
      const { publicKey, secretKey } =
        seed === undefined
          ? load().generateKeyPair()
          : load().keyPairFromSeed(checked(seed, 'seed'));
      return { publicKey, secretKey: thenDestroy(secretKey, (key) => key.export()) };
    },
    getPublicKey: (secretKey) => thenDestroy(importSecret(secretKey), load().getPublicKey),
    encapsulate: (publicKey, coins) => encapsulateTo(checked(publicKey, 'publicKey'), coins),
    decapsulate(cipherText, secretKey) {
      const bytes = checked(cipherText, 'ciphertext');
      return thenDestroy(importSecret(secretKey), (key) => load().decapsulate(bytes, key));
    },
  };
  return { members, load, checked, encapsulateTo };
}

/** Nothing is compiled until a method is called. */
export function hybridKem(...source: Parameters<typeof adapt>): KEM {
  return Object.freeze(adapt(...source).members);
}

/** As `hybridKem`, with the members that noble gives only to ML-KEM. */
export function mlKem(...source: Parameters<typeof adapt>): MLKEM {
  const [{ name, lengths }] = source;
  const { members, load, checked, encapsulateTo } = adapt(...source);

  function getPublicKey(secretKey: Uint8Array): OwnedBytes {
    const end = lengths.secretKey - BYTES_AFTER_PUBLIC_KEY;
    return checked(secretKey, 'secretKey').slice(end - lengths.publicKey, end);
  }

  function prepare(bytes: Uint8Array): KEMPrepared {
    let imported: PublicKey | undefined = load().importPublicKey(checked(bytes, 'publicKey'));
    const publicKey = imported.export();
    function liveKey(): PublicKey {
      if (imported) return imported;
      throw new KemError('ERR_KEY_DESTROYED', `${name}: this prepared key was used after clean()`);
    }
    return Object.freeze<KEMPrepared>({
      publicKey,
      encapsulate: (coins) => encapsulateTo(liveKey(), coins),
      decapsulate(cipherText, secretKey) {
        liveKey();
        if (equalBytes(getPublicKey(secretKey), publicKey)) {
          return members.decapsulate(cipherText, secretKey);
        }
        const message = `${name}: secretKey does not match the prepared publicKey`;
        throw new KemError('ERR_INVALID_KEY', message);
      },
      clean() {
        imported = undefined;
      },
    });
  }

  const info = Object.freeze({ type: 'ml-kem' } as const);
  return Object.freeze({ info, ...members, getPublicKey, prepare });
}
