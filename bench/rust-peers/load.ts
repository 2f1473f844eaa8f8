// The typed view of what `npm run build:peers` leaves in pkg/.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fromRoot } from '../../scripts/lib/paths.js';
import type { Lengths, SchemeInfo } from '../../src/core/types.js';
import { frodoFamily } from '../../src/families/frodo.js';
import { mlKemFamily } from '../../src/families/ml-kem.js';

/** A KEM whose randomness is the caller's, with seeds and coins laid out as in lattice-kem. */
export interface RustKem {
  readonly lengths: Lengths;
  keyPairFromSeed(seed: Uint8Array): { publicKey: Uint8Array; secretKey: Uint8Array };
  encapsulate(
    publicKey: Uint8Array,
    coins: Uint8Array,
  ): { ciphertext: Uint8Array; sharedSecret: Uint8Array };
  decapsulate(ciphertext: Uint8Array, secretKey: Uint8Array): Uint8Array;
}

/** See src/noise.rs. */
export interface NoiseParty {
  write(payload: Uint8Array): Uint8Array;
  read(message: Uint8Array): Uint8Array;
  rekey(sending: boolean): void;
  handshake_hash(): Uint8Array | undefined;
  peer_public_key(): Uint8Array | undefined;
}

export interface NoiseBuilder {
  public_key(): Uint8Array;
  pin_peer(publicKey: Uint8Array): void;
  build(protocolName: string, initiator: boolean): NoiseParty;
}

export interface RustPeers {
  /** libcrux-ml-kem's portable code, compiled with 128-bit SIMD. Takes a name like `ML-KEM-768`. */
  libcrux(name: string): RustKem;
  /** The crate frodo-kem. Takes a name like `FrodoKEM-976-AES` or `eFrodoKEM-640-SHAKE`. */
  frodoKem(name: string): RustKem;
  /** A clatter party with a fresh ML-KEM-768 static key. */
  clatter(prologue: Uint8Array, psk?: Uint8Array): NoiseBuilder;
}

/** Where a call has two results, they come joined. */
interface JoinedKem {
  key_pair(seed: Uint8Array): Uint8Array;
  encapsulate(publicKey: Uint8Array, coins: Uint8Array): Uint8Array;
  decapsulate(ciphertext: Uint8Array, secretKey: Uint8Array): Uint8Array;
}

interface Exports {
  ml_kem_key_pair(size: number, seed: Uint8Array): Uint8Array;
  ml_kem_encapsulate(size: number, publicKey: Uint8Array, coins: Uint8Array): Uint8Array;
  ml_kem_decapsulate(size: number, ciphertext: Uint8Array, secretKey: Uint8Array): Uint8Array;
  Frodo: new (name: string) => JoinedKem;
  NoiseBuilder: new (prologue: Uint8Array, psk?: Uint8Array) => NoiseBuilder;
}

function splitResults(kem: JoinedKem, name: string, schemes: readonly SchemeInfo[]): RustKem {
  const lengths = schemes.find((scheme) => scheme.name === name)?.lengths;
  if (!lengths) throw new Error(`This Rust peer does not have ${name}.`);
  return {
    lengths,
    keyPairFromSeed(seed) {
      const joined = kem.key_pair(seed);
      const cut = lengths.publicKey;
      return { publicKey: joined.subarray(0, cut), secretKey: joined.subarray(cut) };
    },
    encapsulate(publicKey, coins) {
      const joined = kem.encapsulate(publicKey, coins);
      const cut = lengths.ciphertext;
      return { ciphertext: joined.subarray(0, cut), sharedSecret: joined.subarray(cut) };
    },
    decapsulate: (ciphertext, secretKey) => kem.decapsulate(ciphertext, secretKey),
  };
}

/** Returns `undefined` if the crate has not been built. */
export function loadRustPeers(): RustPeers | undefined {
  const path = fromRoot('bench/rust-peers/pkg/rust_peers.js');
  if (!existsSync(path)) return undefined;
  const crate: Exports = createRequire(import.meta.url)(path);
  return {
    libcrux(name) {
      const size = Number(name.slice('ML-KEM-'.length));
      const kem: JoinedKem = {
        key_pair: (seed) => crate.ml_kem_key_pair(size, seed),
        encapsulate: (publicKey, coins) => crate.ml_kem_encapsulate(size, publicKey, coins),
        decapsulate: (ciphertext, key) => crate.ml_kem_decapsulate(size, ciphertext, key),
      };
      return splitResults(kem, name, mlKemFamily.schemes);
    },
    frodoKem: (name) => splitResults(new crate.Frodo(name), name, frodoFamily.schemes),
    clatter: (prologue, psk) => new crate.NoiseBuilder(prologue, psk),
  };
}
