// The generic hybrid that docs/reference/formats.md defines. The kernels do the arithmetic and the hashing;
// this file only moves bytes between them, and wipes its copies.
import type { Host, Region } from '../backends/host.js';
import { asciiBytes, concatBytes } from '../base/bytes.js';
import type { OwnedBytes } from '../base/types.js';
import { type Engine, type Generated, Refusal, type Table, type TableUse } from '../core/engine.js';
import type { KemInternals } from '../core/kem.js';
import type { Encapsulation } from '../core/types.js';

export const X25519_BYTES = 32;
export const SEED_BYTES = 32;
export const DIGEST_BYTES = 32;

/** From `kem_hash_name` in native/api/kem.h. */
const SHAKE256 = 1;
const SHA3_256 = 2;

/** Keys, ciphertexts, seeds and coins all end in X25519's 32 bytes. */
function innerPart(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(0, -X25519_BYTES);
}

function x25519Part(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(-X25519_BYTES);
}

const scratches = new WeakMap<Host, Map<number, Region>>();

/** Calls never overlap, so hybrids of about one size share a region. */
function scratchRegion(host: Host, length: number): Region {
  const size = 2 ** Math.ceil(Math.log2(length));
  const regions = scratches.get(host) ?? new Map<number, Region>();
  const region = regions.get(size) ?? host.allocate(size);
  scratches.set(host, regions.set(size, region));
  return region;
}

type Tables = readonly [inner?: Table, x25519?: Table];

/**
 * A prepared key is the public key, then the seed if it is a secret key, then the prepared key of
 * the inner scheme, then that of X25519.
 */
export class CombinerEngine implements Engine {
  readonly #name: string;
  readonly host: Host;
  readonly #inner: Engine;
  readonly #x25519: Engine;
  readonly #label: Uint8Array;
  readonly #expandedSeedLength: number;
  readonly #publicKeyLength: number;
  /** Holds the input of each hash. The final one is secrets, ciphertext, public key and label. */
  readonly #scratch: Region;
  readonly #ciphertextStart: number;
  readonly #publicKeyStart: number;
  readonly #labelStart: number;

  constructor(name: string, host: Host, { traits, engine }: KemInternals, x25519: Engine) {
    const { lengths } = traits;
    this.#name = name;
    this.host = host;
    this.#inner = engine;
    this.#x25519 = x25519;
    this.#label = asciiBytes(`|lattice-kem UG X25519 ${traits.name}|`);
    this.#expandedSeedLength = lengths.seed + X25519_BYTES;
    this.#publicKeyLength = lengths.publicKey + X25519_BYTES;
    this.#ciphertextStart = lengths.sharedSecret + X25519_BYTES;
    this.#publicKeyStart = this.#ciphertextStart + lengths.ciphertext + X25519_BYTES;
    this.#labelStart = this.#publicKeyStart + this.#publicKeyLength;
    this.#scratch = scratchRegion(host, this.#labelStart + this.#label.length);
  }

  /** Lends out the scratch region and wipes it afterwards. Puts the hybrid's name on any refusal. */
  #withScratch<Result>(use: (scratch: Uint8Array<ArrayBuffer>) => Result): Result {
    const scratch = this.#scratch.view().subarray(0, this.#labelStart + this.#label.length);
    try {
      return use(scratch);
    } catch (error) {
      const { code, problem } = error as Partial<Refusal>;
      throw code && problem ? new Refusal(code, this.#name, problem) : error;
    } finally {
      scratch.fill(0);
    }
  }

  /** Hashes the scratch region, once both secrets, the ciphertext and the public key are in it. */
  #combine(scratch: Uint8Array<ArrayBuffer>): OwnedBytes {
    scratch.set(this.#label, this.#labelStart);
    this.host.hash(this.#scratch.handle, SHA3_256, scratch.length, DIGEST_BYTES);
    return scratch.slice(0, DIGEST_BYTES);
  }

  #encapsulate(
    method: 'encapsulate' | 'encapsulatePrepared',
    scratch: Uint8Array<ArrayBuffer>,
    keys: Uint8Array,
    coins: Uint8Array,
    [innerTable, x25519Table]: Tables = [],
  ): Encapsulation {
    const inner = this.#inner[method](innerPart(keys), innerPart(coins), innerTable);
    moveSecret(inner.sharedSecret, scratch, 0);
    const x25519 = this.#x25519[method](x25519Part(keys), x25519Part(coins), x25519Table);
    moveSecret(x25519.sharedSecret, scratch, this.#ciphertextStart - X25519_BYTES);
    const ciphertext = concatBytes(inner.ciphertext, x25519.ciphertext);
    scratch.set(ciphertext, this.#ciphertextStart);
    return { ciphertext, sharedSecret: this.#combine(scratch) };
  }

  generate(seed: Uint8Array): Generated {
    return this.#withScratch((scratch) => {
      scratch.set(seed);
      this.host.hash(this.#scratch.handle, SHAKE256, SEED_BYTES, this.#expandedSeedLength);
      const seeds = scratch.subarray(0, this.#expandedSeedLength);
      const inner = this.#inner.generate(innerPart(seeds));
      const x25519 = this.#x25519.generate(x25519Part(seeds));
      const publicKey = concatBytes(inner.publicKey, x25519.publicKey);
      const preparedSecret = concatBytes(
        publicKey,
        seed,
        inner.preparedSecret,
        x25519.preparedSecret,
      );
      this.#inner.discard(inner.preparedSecret);
      this.#x25519.discard(x25519.preparedSecret);
      return { publicKey, preparedSecret };
    });
  }

  preparePublic(publicKey: Uint8Array): Uint8Array {
    return this.#withScratch(() =>
      concatBytes(
        publicKey,
        this.#inner.preparePublic(innerPart(publicKey)),
        this.#x25519.preparePublic(x25519Part(publicKey)),
      ),
    );
  }

  prepareSecret(secretKey: Uint8Array): Uint8Array {
    return this.generate(secretKey).preparedSecret;
  }

  exportSecret(preparedSecret: Uint8Array): OwnedBytes {
    return preparedSecret.slice(this.#publicKeyLength, this.#publicKeyLength + SEED_BYTES);
  }

  exportPublic(preparedSecret: Uint8Array): OwnedBytes {
    return preparedSecret.slice(0, this.#publicKeyLength);
  }

  precompute(publicKey: Uint8Array, use: TableUse): Tables | undefined {
    if (use === 'generate') return undefined;
    return [
      this.#inner.precompute(innerPart(publicKey), use),
      this.#x25519.precompute(x25519Part(publicKey), use),
    ];
  }

  // Each input is read once, into the scratch region, so that even over shared memory the bytes
  // that are hashed are the bytes that were used.

  encapsulate(publicKey: Uint8Array, coins: Uint8Array): Encapsulation {
    return this.#withScratch((scratch) => {
      scratch.set(publicKey, this.#publicKeyStart);
      const copy = scratch.subarray(this.#publicKeyStart, this.#labelStart);
      return this.#encapsulate('encapsulate', scratch, copy, coins);
    });
  }

  encapsulatePrepared(
    preparedPublic: Uint8Array,
    coins: Uint8Array,
    tables?: Tables,
  ): Encapsulation {
    return this.#withScratch((scratch) => {
      scratch.set(preparedPublic.subarray(0, this.#publicKeyLength), this.#publicKeyStart);
      const keys = preparedPublic.subarray(this.#publicKeyLength);
      return this.#encapsulate('encapsulatePrepared', scratch, keys, coins, tables);
    });
  }

  decapsulate(ciphertext: Uint8Array, preparedSecret: Uint8Array, tables?: Tables): OwnedBytes {
    return this.#withScratch((scratch) => {
      scratch.set(ciphertext, this.#ciphertextStart);
      scratch.set(preparedSecret.subarray(0, this.#publicKeyLength), this.#publicKeyStart);
      const copy = scratch.subarray(this.#ciphertextStart, this.#publicKeyStart);
      const keys = preparedSecret.subarray(this.#publicKeyLength + SEED_BYTES);
      // X25519 goes first: it alone can refuse, and a single-use inner key is then still unused.
      const x25519Secret = this.#x25519.decapsulate(x25519Part(copy), x25519Part(keys));
      moveSecret(x25519Secret, scratch, this.#ciphertextStart - X25519_BYTES);
      moveSecret(
        this.#inner.decapsulate(innerPart(copy), innerPart(keys), tables?.[0]),
        scratch,
        0,
      );
      return this.#combine(scratch);
    });
  }

  discard(preparedSecret: Uint8Array): void {
    preparedSecret.fill(0);
  }
}

function moveSecret(secret: Uint8Array, destination: Uint8Array, offset: number): void {
  destination.set(secret, offset);
  secret.fill(0);
}
