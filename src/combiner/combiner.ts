// The generic hybrid that docs/reference/formats.md defines. The kernels do the arithmetic and the
// hashing; this file only moves bytes between them, and wipes its copies.
import { hash } from '../backends/hash.js';
import { concatBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { OwnedBytes } from '../base/types.js';
import type { Engine, Generated, Table } from '../core/engine.js';
import type { KemInternals } from '../core/kem.js';
import type { Encapsulation } from '../core/types.js';

export const X25519_BYTES = 32;
export const SEED_BYTES = 32;
export const DIGEST_BYTES = 32;

/** From `kem_hash_name` in native/api/hash.h. */
const SHAKE256 = 1;
const SHA3_256 = 2;

/** Keys, ciphertexts, seeds and coins all end in X25519's 32 bytes. */
const innerPart = (bytes: Uint8Array): Uint8Array => bytes.subarray(0, -X25519_BYTES);
const x25519Part = (bytes: Uint8Array): Uint8Array => bytes.subarray(-X25519_BYTES);

/** Shared memory could change between the use of some bytes and their hashing. */
const unshared = (bytes: Uint8Array): Uint8Array =>
  bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice();

type Tables = readonly [inner?: Table | undefined, x25519?: Table | undefined];

/** The arguments of each half, and the way to join their results. */
type Plan<Inputs, Result> = [Inputs, Inputs, (inner: Result, x25519: Result) => Result];

function wipe(result: Encapsulation | Uint8Array | undefined): void {
  (result && 'sharedSecret' in result ? result.sharedSecret : result)?.fill(0);
}

/**
 * A prepared key is the public key, then the seed if it is a secret key, then the prepared key of
 * the inner scheme, then that of X25519.
 */
export function combinerEngine(
  name: string,
  { traits, engine: inner }: KemInternals,
  x25519: Engine,
): Engine {
  const { host } = x25519;
  const label = `|lattice-kem UG X25519 ${traits.name}|`;
  const publicKeyEnd = traits.lengths.publicKey + X25519_BYTES;
  const seedEnd = publicKeyEnd + SEED_BYTES;

  /** Puts the hybrid's name on a half's refusal. */
  function renamed(error: unknown): unknown {
    if (!(error instanceof KemError && error.code.startsWith('ERR_INVALID'))) return error;
    return new KemError(error.code, name + error.message.slice(error.message.lastIndexOf(': ')));
  }

  const combine = (secrets: Uint8Array[], ciphertext: Uint8Array, key: Uint8Array): OwnedBytes =>
    hash(
      host,
      SHA3_256,
      [...secrets, ciphertext, key.subarray(0, publicKeyEnd), label],
      DIGEST_BYTES,
    );

  function encapsulation(
    given: Uint8Array,
    coins: Uint8Array,
    prepared?: boolean,
    tables?: Tables,
  ): Plan<Parameters<Engine['encapsulate']>, Encapsulation> {
    const key = unshared(given);
    const halves = key.subarray(prepared ? publicKeyEnd : 0);
    return [
      [innerPart(halves), innerPart(coins), prepared, tables?.[0]],
      [x25519Part(halves), x25519Part(coins), prepared, tables?.[1]],
      (first, second) => {
        const ciphertext = concatBytes(first.ciphertext, second.ciphertext);
        const secrets = [first.sharedSecret, second.sharedSecret];
        return { ciphertext, sharedSecret: combine(secrets, ciphertext, key) };
      },
    ];
  }

  function decapsulation(
    given: Uint8Array,
    key: Uint8Array,
    tables?: Tables,
  ): Plan<Parameters<Engine['decapsulate']>, OwnedBytes> {
    const ciphertext = unshared(given);
    const halves = key.subarray(seedEnd);
    return [
      [innerPart(ciphertext), innerPart(halves), tables?.[0]],
      [x25519Part(ciphertext), x25519Part(halves)],
      (...secrets) => combine(secrets, ciphertext, key),
    ];
  }

  /** Runs a plan by one method of each half, at once. */
  function now<Inputs extends unknown[], Result extends Encapsulation | Uint8Array>(
    method: (half: Engine) => (...inputs: Inputs) => Result,
    [innerInputs, x25519Inputs, join]: Plan<Inputs, Result>,
  ): Result {
    let first: Result | undefined;
    let second: Result | undefined;
    try {
      first = method(inner)(...innerInputs);
      second = method(x25519)(...x25519Inputs);
      return join(first, second);
    } catch (error) {
      throw renamed(error);
    } finally {
      wipe(first);
      wipe(second);
    }
  }

  /** Likewise through the queue, where each half joins the calls that wait for its own kernel. */
  async function later<Inputs extends unknown[], Result extends Encapsulation | Uint8Array>(
    method: (half: Engine) => (...inputs: Inputs) => Promise<Result>,
    [innerInputs, x25519Inputs, join]: Plan<Inputs, Result>,
  ): Promise<Result> {
    let first: Result | undefined;
    let second: Result | undefined;
    try {
      first = await method(inner)(...innerInputs);
      second = await method(x25519)(...x25519Inputs);
      return join(first, second);
    } catch (error) {
      throw renamed(error);
    } finally {
      wipe(first);
      wipe(second);
    }
  }

  function generate(seed: Uint8Array): Generated {
    const seeds = hash(host, SHAKE256, [seed], traits.lengths.seed + X25519_BYTES);
    try {
      const first = inner.generate(innerPart(seeds));
      const second = x25519.generate(x25519Part(seeds));
      const publicKey = concatBytes(first.publicKey, second.publicKey);
      const halves = [first.preparedSecret, second.preparedSecret];
      const preparedSecret = concatBytes(publicKey, seed, ...halves);
      inner.discard(first.preparedSecret);
      x25519.discard(second.preparedSecret);
      return { publicKey, preparedSecret };
    } finally {
      wipe(seeds);
    }
  }

  return {
    host,
    generate,
    preparePublic(publicKey) {
      try {
        const first = inner.preparePublic(innerPart(publicKey));
        return concatBytes(publicKey, first, x25519.preparePublic(x25519Part(publicKey)));
      } catch (error) {
        throw renamed(error);
      }
    },
    prepareSecret: (secretKey) => generate(secretKey).preparedSecret,
    exportSecret: (key) => key.slice(publicKeyEnd, seedEnd),
    exportPublic: (key) => key.slice(0, publicKeyEnd),
    precompute: (publicKey, use): Tables | undefined =>
      use === 'generate'
        ? undefined
        : [
            inner.precompute(innerPart(publicKey), use),
            x25519.precompute(x25519Part(publicKey), use),
          ],
    encapsulate: (key, coins, prepared, tables) =>
      now((half) => half.encapsulate, encapsulation(key, coins, prepared, tables as Tables)),
    decapsulate: (ciphertext, key, tables) =>
      now((half) => half.decapsulate, decapsulation(ciphertext, key, tables as Tables)),
    encapsulateAsync: (key, coins, prepared, tables) =>
      later((half) => half.encapsulateAsync, encapsulation(key, coins, prepared, tables as Tables)),
    decapsulateAsync: (ciphertext, key, tables) =>
      later((half) => half.decapsulateAsync, decapsulation(ciphertext, key, tables as Tables)),
    discard: wipe,
  };
}
