import { KemError } from '../base/errors.js';
import {
  type Aead,
  allocateForSealing,
  KEY_BYTES,
  type Primitives,
  TAG_BYTES,
} from '../base/platform/primitives.js';

/** Noise's limit on any message, tag included. */
export const MAX_FRAME_BYTES = 65535;

/** Noise's `Rekey` comes before each message whose number is a positive multiple of this. */
const MESSAGES_PER_KEY = 2 ** 20;

/** Four zero bytes, then the counter as 64 big-endian bits. */
function ivOf(counter: number): Uint8Array {
  const iv = new Uint8Array(12);
  for (let at = 11, rest = counter; rest > 0; rest = Math.floor(rest / 256)) iv[at--] = rest % 256;
  return iv;
}

export type Ciphers = Readonly<Record<'sending' | 'receiving', CipherState>>;

/** A key and its message counter. Calls must not overlap. */
export class CipherState {
  /** Exact up to 2^53: centuries of traffic, and far below the 2^64 - 1 that Noise reserves. */
  counter = 0;
  readonly #primitives: Primitives;
  #aead: Aead | undefined;

  /** Keys itself with the start of `material`, and wipes all of that. */
  constructor(primitives: Primitives, material: Uint8Array) {
    this.#primitives = primitives;
    this.#aead = primitives.aead(material.subarray(0, KEY_BYTES));
    material.fill(0);
  }

  seal(plaintext: Uint8Array, associated?: Uint8Array): Promise<Uint8Array> {
    const buffer = allocateForSealing(plaintext.length);
    buffer.set(plaintext);
    return this.sealInPlace(buffer, associated);
  }

  /** Uses up `buffer`, which is a plaintext and then room for the tag. */
  async sealInPlace(buffer: Uint8Array, associated?: Uint8Array): Promise<Uint8Array> {
    if (this.counter > 0 && this.counter % MESSAGES_PER_KEY === 0) await this.rekey();
    return this.#live().seal(ivOf(this.counter++), buffer, associated);
  }

  /** Gives `undefined` unless `sealed` is the next message under this key. */
  async open(sealed: Uint8Array, associated?: Uint8Array): Promise<Uint8Array | undefined> {
    if (sealed.length < TAG_BYTES) return undefined;
    if (this.counter > 0 && this.counter % MESSAGES_PER_KEY === 0) await this.rekey();
    return this.#live().open(ivOf(this.counter++), sealed, associated);
  }

  /** Replaces the key by a one-way function of it. The counter runs on. */
  async rekey(): Promise<void> {
    const reservedIv = new Uint8Array(12).fill(0xff, 4);
    const material = await this.#live().seal(reservedIv, allocateForSealing(KEY_BYTES));
    try {
      this.#live().destroy();
      this.#aead = this.#primitives.aead(material.subarray(0, KEY_BYTES));
    } finally {
      material.fill(0);
    }
  }

  destroy(): void {
    this.#aead?.destroy();
    this.#aead = undefined;
  }

  #live(): Aead {
    if (this.#aead) return this.#aead;
    throw new KemError('ERR_CHANNEL_CLOSED', 'The channel is closed and its keys are erased');
  }
}
