import { HASH_BYTES, type HashName, type Primitives } from '../base/platform/primitives.js';
import { CipherState } from './cipher-state.js';

type Block = Uint8Array;

/** Noise's SymmetricState: the transcript hash `h`, the chaining key `ck` and the cipher. */
export class SymmetricState {
  /** The hash of everything so far, and at the end the handshake hash. */
  transcript: Block = new Uint8Array(0);
  readonly #primitives: Primitives;
  readonly #hash: HashName;
  #chainingKey: Block;
  #cipher: CipherState | undefined;

  constructor(primitives: Primitives, hash: HashName) {
    this.#primitives = primitives;
    this.#hash = hash;
    this.#chainingKey = new Uint8Array(HASH_BYTES[hash]);
  }

  /** A protocol name that fits a block is padded with zeros, and a longer one is hashed. */
  async initialize(protocolName: string): Promise<void> {
    const name = new TextEncoder().encode(protocolName);
    if (name.length > this.#chainingKey.length) await this.mixHash(name);
    this.#chainingKey.set(this.transcript.length > 0 ? this.transcript : name);
    this.transcript = this.#chainingKey.slice();
  }

  get hasKey(): boolean {
    return this.#cipher !== undefined;
  }

  async mixHash(data: Uint8Array): Promise<void> {
    this.transcript = await this.#primitives.digest(this.#hash, this.transcript, data);
  }

  async mixKey(input: Uint8Array): Promise<void> {
    const [chainingKey, key] = (await this.#derive(input, 2)) as [Block, Block];
    this.#advance(chainingKey, key);
  }

  async mixKeyAndHash(input: Uint8Array): Promise<void> {
    const [chainingKey, hashed, key] = (await this.#derive(input, 3)) as [Block, Block, Block];
    this.#advance(chainingKey, key);
    await this.mixHash(hashed);
    hashed.fill(0);
  }

  /** Encrypts if there is a key yet. */
  async seal(plaintext: Uint8Array): Promise<Uint8Array> {
    const sealed = this.#cipher ? await this.#cipher.seal(plaintext, this.transcript) : plaintext;
    await this.mixHash(sealed);
    return sealed;
  }

  /** Gives `undefined` if the tag is wrong. */
  async open(sealed: Uint8Array): Promise<Uint8Array | undefined> {
    const plaintext = this.#cipher ? await this.#cipher.open(sealed, this.transcript) : sealed;
    await this.mixHash(sealed);
    return plaintext;
  }

  /** The ciphers from the initiator and from the responder. */
  async split(): Promise<[CipherState, CipherState]> {
    const [first, second] = (await this.#derive(new Uint8Array(0), 2)) as [Block, Block];
    return [new CipherState(this.#primitives, first), new CipherState(this.#primitives, second)];
  }

  destroy(): void {
    this.#chainingKey.fill(0);
    this.#cipher?.destroy();
  }

  async #derive(input: Uint8Array, count: number): Promise<Block[]> {
    return this.#primitives.hkdf(this.#hash, this.#chainingKey, input, count);
  }

  #advance(chainingKey: Block, key: Block): void {
    this.destroy();
    this.#chainingKey = chainingKey;
    this.#cipher = new CipherState(this.#primitives, key);
  }
}
